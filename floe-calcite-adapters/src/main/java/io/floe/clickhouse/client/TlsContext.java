package io.floe.clickhouse.client;

import io.floe.config.ConnectionConfig;
import io.floe.config.TransportOptions;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * Builds the TLS context that verifies a ClickHouse server, and shows it the client's certificate.
 */
final class TlsContext {
  private TlsContext() {}

  /** It trusts the certificates of {@code ca_file}, else the JVM's. */
  static SSLContext of(ConnectionConfig.ClickHouse config) {
    Optional<Path> file = config.transport().caFile();
    Optional<TransportOptions.ClientCertificate> own = config.transport().certificate();
    try {
      if (file.isEmpty() && own.isEmpty()) {
        return SSLContext.getDefault();
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          own.isEmpty() ? null : keys(own.get(), config.name()),
          file.isEmpty() ? null : trusting(file.get()),
          null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new FloeException(
          ErrorCode.TLS_FAILED,
          "The connection %s cannot read the certificates of %s: %s"
              .formatted(config.name(), file.map(Path::toString).orElse("the JVM"), e),
          "Point ca_file at a file of PEM certificates");
    }
  }

  private static TrustManager[] trusting(Path file) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream pem = Files.newInputStream(file)) {
      for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
    }
    if (store.size() == 0) {
      throw new GeneralSecurityException("the file is empty");
    }
    TrustManagerFactory managers =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    managers.init(store);
    return managers.getTrustManagers();
  }

  private static KeyManager[] keys(TransportOptions.ClientCertificate own, String connection) {
    char[] password = own.password().toCharArray();
    try (InputStream bytes = Files.newInputStream(own.file())) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(bytes, password);
      KeyManagerFactory managers =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      managers.init(store, password);
      return managers.getKeyManagers();
    } catch (IOException | GeneralSecurityException e) {
      throw new FloeException(
          ErrorCode.TLS_FAILED,
          "The connection %s cannot read its client_certificate %s: %s"
              .formatted(connection, own.file(), e),
          "Check client_certificate_password, and that the file is PKCS #12. openssl pkcs12 -export makes one from PEM files");
    }
  }
}
