package io.floe.config;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The TLS, proxy, timeout and compression options of a ClickHouse connection.
 *
 * @param caFile the certificates to trust in place of the JVM's
 * @param proxy chooses the HTTP proxy for a URL; absent for none
 * @param timeout the longest wait with no progress
 */
public record TransportOptions(
    Optional<Path> caFile,
    Optional<ClientCertificate> certificate,
    Optional<ProxySelector> proxy,
    Duration connectTimeout,
    Duration timeout,
    Compression compression) {
  /** The compression of inserted batches and of query results. */
  public enum Compression {
    NONE,
    LZ4,
    ZSTD
  }

  /** A PKCS #12 file with the certificate and the key by which the driver proves who it is. */
  public record ClientCertificate(Path file, String password) {
    @Override
    public String toString() {
      return file.toString();
    }
  }

  /** The address of the proxy by which that URL is reached, if there is one. */
  public Optional<InetSocketAddress> proxyFor(URI url) {
    // A selector refuses a host name that is not strict URI syntax, such as one with an underscore.
    URI strict = URI.create(url.getScheme() + "://" + url.getAuthority().replace('_', '-'));
    return proxy.stream()
        .flatMap(selector -> selector.select(strict).stream())
        .filter(chosen -> chosen.type() == Proxy.Type.HTTP)
        .map(chosen -> (InetSocketAddress) chosen.address())
        .findFirst();
  }
}
