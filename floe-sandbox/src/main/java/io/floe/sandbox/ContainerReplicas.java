package io.floe.sandbox;

import com.google.common.io.Closer;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/**
 * Two replicas from ClickHouse's official image, through Testcontainers. The first is their Keeper
 * too.
 */
public final class ContainerReplicas {
  private static final int HTTP_PORT = 8123;
  private static final String CONFIG =
      """
      <clickhouse>
        <zookeeper><node><host>replica0</host><port>9181</port></node></zookeeper>
        <interserver_http_host>%1$s</interserver_http_host>
        <macros><replica>%1$s</replica></macros>
        %2$s
      </clickhouse>
      """;
  private static final String KEEPER =
      """
      <keeper_server>
        <tcp_port>9181</tcp_port><server_id>1</server_id>
        <log_storage_path>/var/lib/clickhouse/coordination/log</log_storage_path>
        <snapshot_storage_path>/var/lib/clickhouse/coordination/snapshots</snapshot_storage_path>
        <raft_configuration><server><id>1</id><hostname>localhost</hostname><port>9234</port></server></raft_configuration>
      </keeper_server>
      """;

  private ContainerReplicas() {}

  /** They go to the owner. The release is the image's tag. */
  public static List<ClickHouseEndpoint> start(String release, Closer owner) {
    Network network = Network.newNetwork();
    owner.register(network::close);
    String password = UUID.randomUUID().toString();
    List<ClickHouseEndpoint> endpoints = new ArrayList<>();
    for (String host : List.of("replica0", "replica1")) {
      GenericContainer<?> container = new GenericContainer<>(ContainerClickHouse.IMAGE + release);
      container
          .withNetwork(network)
          .withNetworkAliases(host)
          .withEnv(Map.of("CLICKHOUSE_USER", "loader", "CLICKHOUSE_PASSWORD", password))
          .withCopyToContainer(
              Transferable.of(CONFIG.formatted(host, endpoints.isEmpty() ? KEEPER : "")),
              "/etc/clickhouse-server/config.d/replica.xml")
          .withExposedPorts(HTTP_PORT)
          .waitingFor(Wait.forHttp("/ping"));
      owner.register(container::stop);
      container.start();
      endpoints.add(
          new ClickHouseEndpoint(
              URI.create(
                  "http://" + container.getHost() + ":" + container.getMappedPort(HTTP_PORT)),
              "loader",
              password));
    }
    return endpoints;
  }
}
