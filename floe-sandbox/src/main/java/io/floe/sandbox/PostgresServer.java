package io.floe.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A temporary PostgreSQL server on loopback. Its time zone and collation are not the neutral ones,
 * so that code which depends on them fails its tests.
 */
public final class PostgresServer implements Closeable {
  private static final String USER = "etl";
  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  private final ScratchFolder folder;
  private final int port;
  private final String password = UUID.randomUUID().toString();

  private PostgresServer(ScratchFolder folder, int port) {
    this.folder = folder;
    this.port = port;
  }

  /** Returns once the server answers. */
  public static PostgresServer start() throws IOException {
    PostgresServer server =
        new PostgresServer(ScratchFolder.create("postgres"), Loopback.freePort());
    try {
      server.initialize();
      return server;
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  public String password() {
    return password;
  }

  /** An ODBC connection string that takes its password from the variable {@code DB_PASSWORD}. */
  public String connectionString(String database) {
    return "Driver={PostgreSQL Unicode};Server=%s;Port=%s;Database=%s;Uid=%s;Pwd=${DB_PASSWORD}"
        .formatted(Loopback.HOST, port, database, USER);
  }

  public String jdbcUrl(String database) {
    return "jdbc:postgresql://%s:%s/%s".formatted(Loopback.HOST, port, database);
  }

  /** Runs a script through psql, and returns its rows with "|" between the values. */
  public String sql(String database, String script) throws IOException {
    ProcessBuilder psql =
        new ProcessBuilder(
            program("psql"),
            "-XqAt",
            "--set=ON_ERROR_STOP=1",
            "--host=" + Loopback.HOST,
            "--port=" + port,
            "--username=" + USER,
            database);
    psql.environment()
        .putAll(Map.of("PGPASSWORD", password, "PGCLIENTENCODING", "UTF8", "PGTZ", "UTC"));
    return Programs.run(psql, script);
  }

  /** Where psqlODBC, with Debian's odbcinst.ini, leaves a line at each disconnect of a JVM. */
  public static Path odbcLog(long pid) {
    return Path.of("/tmp", "psqlodbc_java_" + System.getProperty("user.name") + pid + ".log");
  }

  /**
   * Kills with SIGKILL the first backend to meet a condition on pg_stat_activity, and returns once
   * the server has recovered.
   */
  public void crashBackend(String condition) throws IOException {
    String pid = "";
    while (pid.isEmpty()) {
      pid =
          sql(
              "postgres",
              "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND "
                  + condition
                  + " LIMIT 1");
    }
    ProcessHandle backend = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    backend.destroyForcibly();
    backend.onExit().join();
    Startup.await(
        "PostgreSQL", () -> true, folder.path().resolve("log"), () -> sql("postgres", "SELECT 1"));
  }

  @Override
  public void close() throws IOException {
    try (folder) {
      Files.deleteIfExists(odbcLog(ProcessHandle.current().pid()));
      if (Files.exists(folder.path().resolve("data/postmaster.pid"))) {
        runAsOwner("pg_ctl", "--pgdata=data", "--mode=immediate", "stop");
      }
    }
  }

  private void initialize() throws IOException {
    Path passwordFile = Files.writeString(folder.path().resolve("password"), password);
    if (ROOT) {
      UserPrincipal owner =
          FileSystems.getDefault()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName("postgres");
      Files.setOwner(folder.path(), owner);
      Files.setOwner(passwordFile, owner);
    }
    runAsOwner(
        "initdb",
        "--pgdata=data",
        "--username=" + USER,
        "--auth=scram-sha-256",
        "--pwfile=password",
        "--encoding=UTF8",
        "--locale=C",
        "--locale-provider=icu",
        "--icu-locale=en-US",
        "--no-sync");
    String options =
        "-p %s -h %s -k '' -c fsync=off -c timezone=America/New_York"
            .formatted(port, Loopback.HOST);
    runAsOwner("pg_ctl", "--pgdata=data", "--wait", "--log=log", "--options=" + options, "start");
  }

  /** PostgreSQL refuses to run as root. */
  private void runAsOwner(String name, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"));
    }
    command.add(program(name));
    command.addAll(List.of(arguments));
    Programs.run(new ProcessBuilder(command).directory(folder.path().toFile()), "");
  }

  /** Debian keeps the server's programs off the PATH, in a folder for each version. */
  private static String program(String name) throws IOException {
    Path versions = Path.of("/usr/lib/postgresql");
    if (!Files.isDirectory(versions)) {
      return name;
    }
    try (Stream<Path> folders = Files.list(versions)) {
      return folders
          .map(version -> version.resolve("bin").resolve(name))
          .filter(Files::isExecutable)
          .max(Comparator.naturalOrder())
          .map(Path::toString)
          .orElse(name);
    }
  }
}
