package io.floe.sandbox;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/**
 * ClickHouse's own embedded build, chDB, serving HTTP from a child JVM. It has no Replicated
 * tables, async inserts, HTTPS or {@code CREATE USER}. So it comes with two restricted users for
 * databases named {@code floe_*}: {@code inserter} and {@code stager}.
 */
public final class EmbeddedClickHouse implements RunningClickHouse {
  private static final Duration STARTUP_LIMIT = Duration.ofSeconds(60);
  private static final String CONFIG =
      """
      <clickhouse>
        <users_config>users.xml</users_config>
        <query_log><database>system</database><table>query_log</table></query_log>
      </clickhouse>
      """;
  private static final String USERS =
      """
      <clickhouse>
        <profiles><default><log_queries>1</log_queries></default></profiles>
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
        </users>
      </clickhouse>
      """;

  private final ScratchFolder folder;
  private final ClickHouseEndpoint endpoint;
  private volatile Process process;

  private EmbeddedClickHouse(ScratchFolder folder, Process process, ClickHouseEndpoint endpoint) {
    this.folder = folder;
    this.process = process;
    this.endpoint = endpoint;
  }

  /** Returns once the server answers. */
  public static EmbeddedClickHouse start() throws IOException {
    Path library = library();
    int port = Loopback.freePort();
    ClickHouseEndpoint endpoint =
        new ClickHouseEndpoint(
            URI.create("http://" + Loopback.HOST + ":" + port),
            "loader",
            UUID.randomUUID().toString());
    ScratchFolder folder = ScratchFolder.create("clickhouse");
    Files.writeString(folder.path().resolve("config.xml"), CONFIG);
    Files.writeString(folder.path().resolve("users.xml"), USERS.formatted(endpoint.password()));
    EmbeddedClickHouse server =
        new EmbeddedClickHouse(folder, launch(library, folder.path(), port), endpoint);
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
    process = launch(library(), folder.path(), endpoint.url().getPort());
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

  private static Process launch(Path library, Path folder, int port) throws IOException {
    String classPath =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getProperty("java.class.path"))
            .map(entry -> new File(entry).getAbsolutePath())
            .collect(joining(File.pathSeparator));
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx32m",
                "-Xss8m",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                classPath,
                EngineProcess.class.getName(),
                library.toString(),
                "--path=" + folder.resolve("data"),
                "--config-file=" + folder.resolve("config.xml"),
                "--listen_host=" + Loopback.HOST,
                "--http_port=" + port,
                // The engine listens only while a query runs, so this one never ends.
                "--query=SYSTEM START LISTEN HTTP; SELECT sleep(1) FROM system.numbers"
                    + " SETTINGS max_block_size = 1 FORMAT Null")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    process.getOutputStream().close();
    return process;
  }

  private void awaitAnswer() throws IOException {
    Instant deadline = Instant.now().plus(STARTUP_LIMIT);
    while (true) {
      try {
        endpoint.sql("SELECT 1");
        return;
      } catch (IOException e) {
        if (!process.isAlive() || Instant.now().isAfter(deadline)) {
          throw new IOException(
              "ClickHouse did not start: " + Files.readString(folder.path().resolve("log")), e);
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      }
    }
  }
}
