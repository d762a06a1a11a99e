package io.floe.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;

/** A running ClickHouse server. Closing it stops the server if it was started here. */
public interface RunningClickHouse extends Closeable {
  /** A login that may do everything. */
  ClickHouseEndpoint endpoint();

  /**
   * The server for tests: the one at {@code FLOE_TEST_CLICKHOUSE_URL}, else a container where a
   * Docker engine runs, else the embedded engine.
   */
  static RunningClickHouse forTests() throws IOException {
    String url = System.getenv("FLOE_TEST_CLICKHOUSE_URL");
    if (url != null && !url.isBlank()) {
      return ExternalClickHouse.at(URI.create(url));
    }
    return ContainerClickHouse.isPossible()
        ? new ContainerClickHouse()
        : EmbeddedClickHouse.start();
  }
}
