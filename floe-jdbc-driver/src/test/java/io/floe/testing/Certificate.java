package io.floe.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.FaultProxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A new self-signed certificate, which is also written to ca.pem in the scene's folder. */
public final class Certificate {
  public static final String PASSWORD = "for-this-test";

  private Certificate() {}

  /**
   * Has the scene's connections reach ClickHouse through TLS, with a certificate for those names.
   */
  public static FaultProxy tlsProxy(Scene scene, String names) throws Exception {
    return tlsProxy(scene, names, false);
  }

  /** With the flag, a client must show that same certificate, which is in own.p12. */
  public static FaultProxy tlsProxy(Scene scene, String names, boolean checksClients)
      throws Exception {
    Path file = scene.folder().resolve("own.p12");
    Files.deleteIfExists(file);
    assertThat(
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-alias",
                    "server",
                    "-dname",
                    "CN=test",
                    "-ext",
                    "san=" + names,
                    "-storepass",
                    PASSWORD,
                    "-keystore",
                    file.toString())
                .start()
                .waitFor())
        .isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    Files.writeString(
        scene.folder().resolve("ca.pem"),
        "-----BEGIN CERTIFICATE-----\r\n"
            + Base64.getMimeEncoder().encodeToString(store.getCertificate("server").getEncoded())
            + "\r\n-----END CERTIFICATE-----\r\n");
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    FaultProxy proxy =
        new FaultProxy(List.of(Servers.clickHouse().url()), context.getServerSocketFactory());
    proxy.setChecksClients(checksClients);
    scene.properties.put("CH_URL", proxy.url().toString());
    return proxy;
  }
}
