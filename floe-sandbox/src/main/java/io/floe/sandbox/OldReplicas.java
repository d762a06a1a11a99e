package io.floe.sandbox;

import com.google.common.io.Closer;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Two of Debian's ClickHouse 18.16 servers, which replicate through a ZooKeeper of their own. They
 * have no Arrow, so only statements can be tried on them.
 */
public final class OldReplicas implements Closeable {
  private static final String CONFIG =
      """
      <yandex>
        <path>%1$s/data/</path><users_config>users.xml</users_config><mark_cache_size>67108864</mark_cache_size>
        <logger><level>warning</level><console>1</console></logger>
        <listen_host>%2$s</listen_host><http_port>%3$s</http_port><tcp_port>%6$s</tcp_port>
        <interserver_http_host>%2$s</interserver_http_host><interserver_http_port>%4$s</interserver_http_port>
        %5$s
        <macros><replica>r%3$s</replica></macros>
      </yandex>
      """;
  private static final String USERS =
      """
      <yandex>
        <profiles><default><replication_alter_partitions_sync>2</replication_alter_partitions_sync></default></profiles>
        <quotas><default/></quotas>
        <users><loader><password>%s</password><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota></loader></users>
      </yandex>
      """;

  private final Closer running = Closer.create();
  private final List<ClickHouseEndpoint> endpoints = new ArrayList<>();

  private OldReplicas() {}

  /** Returns once both answer. */
  public static OldReplicas start() throws IOException {
    OldReplicas replicas = new OldReplicas();
    try {
      String keeper = ZooKeeperServer.start(replicas.running).xml();
      replicas.startServer(keeper);
      replicas.startServer(keeper);
      return replicas;
    } catch (IOException e) {
      replicas.close();
      throw e;
    }
  }

  public List<ClickHouseEndpoint> endpoints() {
    return endpoints;
  }

  @Override
  public void close() throws IOException {
    running.close();
  }

  private void startServer(String keeper) throws IOException {
    Path folder = running.register(ScratchFolder.create("replica")).path();
    int port = Loopback.freePort();
    ClickHouseEndpoint endpoint =
        new ClickHouseEndpoint(
            URI.create("http://" + Loopback.HOST + ":" + port),
            "loader",
            UUID.randomUUID().toString());
    Files.writeString(
        folder.resolve("config.xml"),
        CONFIG.formatted(
            folder, Loopback.HOST, port, Loopback.freePort(), keeper, Loopback.freePort()));
    Files.writeString(folder.resolve("users.xml"), USERS.formatted(endpoint.password()));
    launch(
        folder,
        () -> endpoint.sql("SELECT 1"),
        "/usr/sbin/clickhouse-server",
        "--config-file=" + folder.resolve("config.xml"));
    endpoints.add(endpoint);
  }

  private void launch(Path folder, Startup.Probe probe, String... command) throws IOException {
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    running.register(() -> process.destroyForcibly().onExit().join());
    Startup.await(command[0], process::isAlive, log, probe);
  }
}
