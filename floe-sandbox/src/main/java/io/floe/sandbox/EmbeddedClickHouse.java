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
 * inserter}, {@code stager} and {@code reader} for databases named {@code floe_*}, the read-only
 * {@code frozen} and {@code viewer}, and {@code limited} and {@code locked}, who may not change
 * some settings.
 */
public final class EmbeddedClickHouse implements RunningClickHouse {
  /** Which build runs, and how. */
  public enum Release {
    CURRENT("26.7.3-stable.1", ""),
    /**
     * The current build with the defaults of 24.3, and the Arrow reader of every release before it.
     * Time stays enabled, so that its values can be tried.
     */
    COMPATIBLE(
        "26.7.3-stable.1",
        "<compatibility>24.3</compatibility><input_format_arrow_use_native_reader>0</input_format_arrow_use_native_reader>"
            + "<enable_time_time64_type>1</enable_time_time64_type>"),
    /**
     * The oldest build that can be had. It has no listener and no users, so a {@link HttpFront}
     * serves it.
     */
    OLDEST("26.5.3", "");

    private final String version;
    private final String settings;

    Release(String version, String settings) {
      this.version = version;
      this.settings = settings;
    }
  }

  /** The engine would take one named config.xml by itself, also where it is to have no users. */
  private static final String CONFIG_FILE = "server.xml";

  private static final String CONFIG =
      """
      <clickhouse>
        <users_config>users.xml</users_config>
        <query_log><database>system</database><table>query_log</table></query_log>
        %s
      </clickhouse>
      """;

  /** The arguments are two servers. */
  private static final String CLUSTERS =
      """
      <macros><cluster>shards</cluster></macros>
      <remote_servers>
        <shards><shard>%1$s</shard><shard>%2$s</shard></shards>
        <weighted><shard><weight>4</weight>%1$s</shard><shard><weight>3</weight>%2$s</shard></weighted>
        <replicas><shard><internal_replication>true</internal_replication>%1$s%2$s</shard></replicas>
      </remote_servers>
      """;

  private static final String REPLICA =
      "<replica><host>%s</host><port>%s</port><user>loader</user><password>%s</password></replica>";

  /** A LIMIT that stops early resets the connection to a shard, and chDB then ends. */
  private static final String READ_TO_THE_END =
      "<exact_rows_before_limit>1</exact_rows_before_limit>";

  private static final String USERS =
      """
      <clickhouse>
        <profiles><default><log_queries>1</log_queries>%2$s</default><frozen><readonly>2</readonly></frozen>
          <viewer><readonly>1</readonly></viewer>
          <limited><input_format_null_as_default>0</input_format_null_as_default><optimize_on_insert>0</optimize_on_insert>
            <constraints><max_partitions_per_insert_block><const/></max_partitions_per_insert_block>
              <max_table_size_to_drop><const/></max_table_size_to_drop><optimize_on_insert><const/></optimize_on_insert>
              <send_progress_in_http_headers><const/></send_progress_in_http_headers></constraints></limited>
          <locked><constraints><optimize_on_insert><const/></optimize_on_insert></constraints></locked></profiles>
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
          <viewer><password>%1$s</password><networks><ip>127.0.0.1</ip></networks><profile>viewer</profile></viewer>
          <limited><password>%1$s</password><networks><ip>127.0.0.1</ip></networks><profile>limited</profile></limited>
          <locked><password>%1$s</password><networks><ip>127.0.0.1</ip></networks><profile>locked</profile></locked>
        </users>
      </clickhouse>
      """;

  private final ScratchFolder folder;
  private final ClickHouseEndpoint endpoint;
  private final Class<?> main;
  private final List<String> arguments;
  private volatile Process process;

  /** With a TCP port, other servers can reach it as a shard. */
  private EmbeddedClickHouse(Release release, String password, String shards, OptionalInt tcpPort)
      throws IOException {
    String library = library(release).toString();
    main = release == Release.OLDEST ? HttpFront.class : EngineProcess.class;
    int port = Loopback.freePort();
    endpoint =
        new ClickHouseEndpoint(
            URI.create("http://" + Loopback.HOST + ":" + port), "loader", password);
    folder = ScratchFolder.create("clickhouse");
    Files.writeString(folder.path().resolve(CONFIG_FILE), CONFIG.formatted(shards));
    Files.writeString(
        folder.path().resolve("users.xml"),
        USERS.formatted(password, release.settings + (shards.isEmpty() ? "" : READ_TO_THE_END)));
    arguments =
        new ArrayList<>(
            List.of(
                library,
                "--path=" + folder.path().resolve("data"),
                "--config-file=" + folder.path().resolve(CONFIG_FILE),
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
    process = launch();
  }

  /** Returns once the server answers. */
  public static EmbeddedClickHouse start() throws IOException {
    return start(Release.CURRENT);
  }

  public static EmbeddedClickHouse start(Release release) throws IOException {
    return start(release, UUID.randomUUID().toString(), "", OptionalInt.empty());
  }

  /**
   * Two servers, which go to the owner. They are the shards of the clusters {@code shards} and
   * {@code weighted}, and the replicas of {@code replicas}. With the flag, they share a ZooKeeper
   * for KeeperMap tables.
   */
  public static List<EmbeddedClickHouse> startCluster(Closer owner, boolean withKeeper)
      throws IOException {
    String password = UUID.randomUUID().toString();
    Set<Integer> ports = new LinkedHashSet<>();
    while (ports.size() < 2) {
      ports.add(Loopback.freePort());
    }
    String shards =
        CLUSTERS.formatted(
                ports.stream()
                    .map(port -> REPLICA.formatted(Loopback.HOST, port, password))
                    .toArray())
            + (withKeeper
                ? ZooKeeperServer.start(owner).xml()
                    + "<keeper_map_path_prefix>/maps</keeper_map_path_prefix>"
                : "");
    List<EmbeddedClickHouse> servers = new ArrayList<>();
    for (int port : ports) {
      servers.add(owner.register(start(Release.CURRENT, password, shards, OptionalInt.of(port))));
    }
    return servers;
  }

  private static EmbeddedClickHouse start(
      Release release, String password, String shards, OptionalInt tcpPort) throws IOException {
    EmbeddedClickHouse server = new EmbeddedClickHouse(release, password, shards, tcpPort);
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
    crash();
    restartIfDown();
  }

  /** Kills the server with SIGKILL. */
  public void crash() {
    process.destroyForcibly().onExit().join();
  }

  public synchronized void restartIfDown() throws IOException {
    if (!process.isAlive()) {
      process = launch();
      awaitAnswer();
    }
  }

  @Override
  public void close() throws IOException {

    crash();
    folder.close();
  }

  /** Where bin/setup puts the engine. */
  private static Path library(Release release) throws IOException {
    String cache = System.getenv("XDG_CACHE_HOME");
    String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    Path library =
        (cache == null || cache.isEmpty() ? Path.of(home, ".cache") : Path.of(cache))
            .resolve("floe-jdbc/chdb-" + release.version + "/libchdb.so");
    if (!Files.exists(library)) {
      throw new NoSuchFileException(
          library.toString(),
          null,
          "run bin/setup " + (release == Release.OLDEST ? "releases" : "demo") + " to install it");
    }
    return library;
  }

  private Process launch() throws IOException {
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
            main.getName());
    java.command().addAll(arguments);
    if (main == HttpFront.class) {
      // That build resets the JVM's signal handlers, after which a null check in compiled code
      // kills the process. The JDK's chaining library keeps them in place.
      java.environment()
          .put(
              "LD_PRELOAD",
              Path.of(System.getProperty("java.home"), "lib", "libjsig.so").toString());
    }
    Process child =
        java.directory(folder.path().toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.path().resolve("log").toFile())
            .start();
    child.getOutputStream().close();
    return child;
  }

  private void awaitAnswer() throws IOException {
    Startup.await(
        "ClickHouse",
        process::isAlive,
        folder.path().resolve("log"),
        () -> endpoint.sql("SELECT 1"));
  }
}
