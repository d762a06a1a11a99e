package io.floe.clickhouse.client;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.floe.error.FloeException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;

/**
 * Gives clickhouse-jdbc a server's URL. It finds no port behind a host name that is not strict URI
 * syntax, such as a container's with an underscore, and appends its default.
 */
final class ClientUrl {
  private ClientUrl() {}

  /** It may change with the host's address. */
  static String of(URI url) throws UnknownHostException {
    if (url.getHost() != null) {
      return "jdbc:clickhouse:" + url + "/";
    }
    HostAndPort server = HostAndPort.fromString(url.getAuthority());
    boolean isSecure = url.getScheme().equals("https");
    if (url.getRawPath().isEmpty() && server.getPort() == (isSecure ? 8443 : 8123)) {
      return "jdbc:clickhouse:" + url.getScheme() + "://" + server.getHost() + "/";
    }
    // A certificate would not name the address.
    if (isSecure) {
      throw FloeException.unsupported(
          "The host name "
              + server.getHost()
              + " with https, other than on port 8443 with no path,",
          "Use a name of letters, digits, dashes and dots");
    }
    return "jdbc:clickhouse:http://%s:%s%s/"
        .formatted(
            InetAddresses.toUriString(InetAddress.getByName(server.getHost())),
            server.getPort(),
            url.getRawPath());
  }
}
