package io.floe.sandbox;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.clickhouse.ClickHouseContainer;

/** A ClickHouse server that runs from the official image, through Testcontainers. */
final class ContainerClickHouse implements RunningClickHouse {
  static final String IMAGE = "clickhouse/clickhouse-server:";

  private final ClickHouseContainer container;

  ContainerClickHouse(String release) {
    container =
        new ClickHouseContainer(IMAGE + release) {
          @Override
          protected void waitUntilContainerStarted() {
            // The HTTP check is enough; the inherited one needs a registered JDBC driver.
            getWaitStrategy().waitUntilReady(this);
          }
        }.withUsername("loader").withPassword(UUID.randomUUID().toString());

    container.start();
  }

  static boolean isPossible() {
    boolean configured =
        System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock"));
    return configured && DockerClientFactory.instance().isDockerAvailable();
  }

  @Override
  public ClickHouseEndpoint endpoint() {
    return new ClickHouseEndpoint(
        URI.create(container.getHttpUrl()), container.getUsername(), container.getPassword());
  }

  @Override
  public void close() {
    container.stop();
  }
}
