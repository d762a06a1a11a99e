package io.floe.sandbox;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;

/** A server that someone else runs, given as {@code http://user:password@host:port}. */
record ExternalClickHouse(ClickHouseEndpoint endpoint) implements RunningClickHouse {
  static ExternalClickHouse at(URI url) {
    String[] login = requireNonNullElse(url.getUserInfo(), "default").split(":", 2);
    URI address =
        URI.create(url.getScheme() + "://" + url.getRawAuthority().replaceFirst(".*@", ""));
    return new ExternalClickHouse(
        new ClickHouseEndpoint(address, login[0], login.length > 1 ? login[1] : ""));
  }

  @Override
  public void close() {
    // Not ours to stop.
  }
}
