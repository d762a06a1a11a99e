package io.floe.clickhouse.client;

import io.floe.config.ConnectionConfig;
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
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Builds the TLS context that verifies a ClickHouse server's certificate. */
final class TrustedCertificates {
  private TrustedCertificates() {}

  /** Those of {@code ca_file}, else the JVM's. */
  static SSLContext of(ConnectionConfig.ClickHouse config) {
    Optional<Path> file = config.transport().caFile();
    try {
      return file.isEmpty() ? SSLContext.getDefault() : trusting(file.get());
    } catch (IOException | GeneralSecurityException e) {
      throw new FloeException(
          ErrorCode.TLS_FAILED,
          "The connection %s cannot read the certificates of %s: %s"
              .formatted(config.name(), file.map(Path::toString).orElse("the JVM"), e),
          "Point ca_file at a file of PEM certificates");
    }
  }

  private static SSLContext trusting(Path file) throws IOException, GeneralSecurityException {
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
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers.getTrustManagers(), null);
    return context;
  }
}
