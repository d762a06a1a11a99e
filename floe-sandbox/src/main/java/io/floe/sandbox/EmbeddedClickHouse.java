package io.floe.sandbox;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.io.Closer;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;

/**
 * ClickHouse's own embedded build, chDB, serving HTTP from a child JVM. It has no Replicated
 * tables, async inserts, HTTPS or {@code CREATE USER}. So it comes with restricted users: {@code
 * inserter}, {@code stager} and {@code reader} for databases named {@code floe_*}, and the
 * read-only {@code frozen}.
 */
public final class EmbeddedClickHouse implements RunningClickHouse {

  private static final String CONFIG =
      """
      <clickhouse>
        <users_config>users.xml</users_config>
        <query_log><database>system</database><table>query_log</table></query_log>
        <remote_servers><shards>%s</shards></remote_servers>
      </clickhouse>
      """;
  private static final String SHARD =
      "<shard><replica><host>%s</host><port>%s</port><user>loader</user><password>%s</password></replica></shard>";

  /** A LIMIT that stops early resets the connection to a shard, and chDB then ends. */
  private static final String READ_TO_THE_END =
      "<exact_rows_before_limit>1</exact_rows_before_limit>";

  private static final String USERS =
      """
      <clickhouse>
        <profiles><default><log_queries>1</log_queries>%2$s</default><frozen><readonly>2</readonly></frozen></profiles>
        <quotas><default/></quotas>
        <users>
          <!-- The engine itself logs in as default, with no password, so that user may do little. -->
          <default><password/><grants><query>GRANT SYSTEM LISTEN ON *.*</query>
            <query>GRANT SELECT ON system.numbers</query></grants></default>
          <loader><password>%1$s</password><networks><ip>127.0.0.1</ip></networks></loader>
          <inserter><password>%1$s</password><networks><ip>127.0.0.1</ip></networks>
            <grants><query>GRANT SELECT, INSERT ON floe_*.*</query></grants></inserter>
          <stager><password>%1$s</password><networks><ip>127.0.0.1</ip></networks>
            <grants><query>GRANT SELECT, INSERT, CREATE TABLE, DROP TABLE, ALTER DELETE ON floe_*.*</query>
              <query>GRANT SELECT ON system.parts</query>
              <query>GRANT TABLE ENGINE ON MergeTree</query></grants></stager>
          <reader><password>%1$s</password><networks><ip>127.0.0.1</ip></networks>
            <grants><query>GRANT SELECT ON floe_*.*</query></grants></reader>
          <frozen><password>%1$s</password><networks><ip>127.0.0.1</ip></networks><profile>frozen</profile></frozen>
        </users>
      </clickhouse>
      """;

  private final ScratchFolder folder;
  private final ClickHouseEndpoint endpoint;
  private final List<String> arguments;
  private volatile Process process;

  /** With a TCP port, other servers can reach it as a shard. */
  private EmbeddedClickHouse(String password, String shards, OptionalInt tcpPort)
      throws IOException {
    String library = library().toString();
    int port = Loopback.freePort();
    endpoint =
        new ClickHouseEndpoint(
            URI.create("http://" + Loopback.HOST + ":" + port), "loader", password);
    folder = ScratchFolder.create("clickhouse");
    Files.writeString(
        folder.path().resolve("config.xml"),
        shards.isEmpty()
            ? CONFIG.replaceFirst("<remote_servers>.*", "")
            : CONFIG.formatted(shards));
    Files.writeString(
        folder.path().resolve("users.xml"),
        USERS.formatted(password, shards.isEmpty() ? "" : READ_TO_THE_END));
    arguments =
        new ArrayList<>(
            List.of(
                library,
                "--path=" + folder.path().resolve("data"),
                "--config-file=" + folder.path().resolve("config.xml"),
                "--listen_host=" + Loopback.HOST,
                "--http_port=" + port));
    tcpPort.ifPresent(tcp -> arguments.add("--tcp_port=" + tcp));
    // The engine listens only while a query runs, so this one never ends. HTTP comes last, since
    // its first answer is taken to mean that the server is ready.
    arguments.add(
        "--query="
            + (tcpPort.isPresent() ? "SYSTEM START LISTEN TCP; " : "")
            + "SYSTEM START LISTEN HTTP; "
            + "SELECT sleep(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null");
    process = launch(arguments, folder.path());
  }

  /** Returns once the server answers. */
  public static EmbeddedClickHouse start() throws IOException {
    return start(UUID.randomUUID().toString(), "", OptionalInt.empty());
  }

  /**
   * That many servers, which are the shards of the cluster {@code shards}. They go to the owner.
   */
  public static List<EmbeddedClickHouse> startCluster(int size, Closer owner) throws IOException {
    String password = UUID.randomUUID().toString();
    Set<Integer> ports = new LinkedHashSet<>();
    while (ports.size() < size) {
      ports.add(Loopback.freePort());
    }
    String shards =
        ports.stream()
            .map(port -> SHARD.formatted(Loopback.HOST, port, password))
            .collect(joining());
    List<EmbeddedClickHouse> servers = new ArrayList<>();
    for (int port : ports) {
      servers.add(owner.register(start(password, shards, OptionalInt.of(port))));
    }
    return servers;
  }

  private static EmbeddedClickHouse start(String password, String shards, OptionalInt tcpPort)
      throws IOException {
    EmbeddedClickHouse server = new EmbeddedClickHouse(password, shards, tcpPort);
    try {
      server.awaitAnswer();
      return server;
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  @Override
  public ClickHouseEndpoint endpoint() {
    return endpoint;
  }

  /** Kills the server with SIGKILL, and returns once it answers again on the same port and data. */
  public void crashAndRestart() throws IOException {
    process.destroyForcibly().onExit().join();
    process = launch(arguments, folder.path());
    awaitAnswer();
  }

  @Override
  public void close() throws IOException {

    process.destroyForcibly().onExit().join();
    folder.close();
  }

  /** Where bin/setup puts the engine. */
  private static Path library() throws IOException {
    String cache = System.getenv("XDG_CACHE_HOME");
    String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    Path library =
        (cache == null || cache.isEmpty() ? Path.of(home, ".cache") : Path.of(cache))
            .resolve("floe-jdbc/chdb-26.7.3-stable.1/libchdb.so");
    if (!Files.exists(library)) {
      throw new NoSuchFileException(library.toString(), null, "run bin/setup demo to install it");
    }
    return library;
  }

  private static Process launch(List<String> arguments, Path folder) throws IOException {
    String classPath =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getProperty("java.class.path"))
            .map(entry -> new File(entry).getAbsolutePath())
            .collect(joining(File.pathSeparator));
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx32m",
            "-Xss8m",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            classPath,
            EngineProcess.class.getName());
    java.command().addAll(arguments);
    Process process =
        java.directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    process.getOutputStream().close();
    return process;
  }

  private void awaitAnswer() throws IOException {
    Startup.await(
        "ClickHouse",
        process::isAlive,
        folder.path().resolve("log"),
        () -> endpoint.sql("SELECT 1"));
  }
}
