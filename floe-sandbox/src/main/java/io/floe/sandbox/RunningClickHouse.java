package io.floe.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.Locale;

/** A running ClickHouse server. Closing it stops the server if it was started here. */
public interface RunningClickHouse extends Closeable {
  /** A login that may do everything. */
  ClickHouseEndpoint endpoint();

  /**
   * The server for tests: the one at {@code FLOE_TEST_CLICKHOUSE_URL}, else a container where a
   * Docker engine runs, else the embedded engine. {@code FLOE_TEST_CLICKHOUSE_RELEASE} chooses an
   * image's tag, or an {@link EmbeddedClickHouse.Release}.
   */
  static RunningClickHouse forTests() throws IOException {
    String url = System.getenv("FLOE_TEST_CLICKHOUSE_URL");
    if (url != null && !url.isBlank()) {
      return ExternalClickHouse.at(URI.create(url));
    }
    String release = System.getenv().getOrDefault("FLOE_TEST_CLICKHOUSE_RELEASE", "");
    if (release.isEmpty()) {
      return ContainerClickHouse.isPossible()
          ? new ContainerClickHouse("26.7")
          : EmbeddedClickHouse.start();
    }
    return Character.isDigit(release.charAt(0))
        ? new ContainerClickHouse(release)
        : EmbeddedClickHouse.start(
            EmbeddedClickHouse.Release.valueOf(release.toUpperCase(Locale.ROOT)));
  }
}
