package io.floe.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A temporary MariaDB server on loopback. Its time zone and collation are not the neutral ones, so
 * that code which depends on them fails its tests.
 */
public final class MariaDbServer implements Closeable {
  private static final String USER = "etl";

  private final ScratchFolder folder;
  private final Process process;
  private final int port;
  private final String password = UUID.randomUUID().toString();

  private MariaDbServer(ScratchFolder folder, Process process, int port) {
    this.folder = folder;
    this.process = process;
    this.port = port;
  }

  /** Returns once the server answers. */
  public static MariaDbServer start() throws IOException {
    ScratchFolder folder = ScratchFolder.create("mariadb");
    try {
      return start(folder);
    } catch (IOException e) {
      folder.close();
      throw e;
    }
  }

  private static MariaDbServer start(ScratchFolder folder) throws IOException {
    int port = Loopback.freePort();
    Programs.run(
        program(
            folder,
            "mariadb-install-db",
            "--auth-root-authentication-method=normal",
            "--skip-test-db"),
        "");
    // Debian keeps the server off the PATH of all but root.
    Process process =
        program(
                folder,
                Files.exists(Path.of("/usr/sbin/mariadbd")) ? "/usr/sbin/mariadbd" : "mariadbd",
                "--socket=" + folder.path().resolve("socket"),
                "--port=" + port,
                "--bind-address=" + Loopback.HOST,
                "--skip-name-resolve",
                "--character-set-server=utf8mb4",
                "--default-time-zone=+09:00",
                "--max-allowed-packet=256M",
                "--innodb-flush-log-at-trx-commit=0")
            .redirectErrorStream(true)
            .redirectOutput(folder.path().resolve("log").toFile())
            .start();
    MariaDbServer server = new MariaDbServer(folder, process, port);
    try {
      server.createUser();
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

  /**
   * An ODBC connection string that takes its password from the variable {@code MARIADB_PASSWORD}.
   */
  public String connectionString(String database) {
    return "Driver={MariaDB Unicode};Server=%s;Port=%s;Database=%s;Uid=%s;Pwd=${MARIADB_PASSWORD}"
        .formatted(Loopback.HOST, port, database, USER);
  }

  /** The same for JDBC. */
  public String jdbcUrl(String database) {
    return "jdbc:mariadb://%s:%s/%s?user=%s&password=${MARIADB_PASSWORD}"
        .formatted(Loopback.HOST, port, database, USER);
  }

  /** Runs a script in UTC, and returns its rows with "|" between the values. */
  public String sql(String database, String script) throws IOException {
    ProcessBuilder client =
        new ProcessBuilder(
            "mariadb",
            "--no-defaults",
            "--socket=" + folder.path().resolve("socket"),
            "--user=root",
            "--default-character-set=utf8mb4",
            "--batch",
            "--raw",
            "--binary-mode",
            "--skip-column-names",
            database);
    return Programs.run(client, "SET time_zone = '+00:00';\n" + script).replace('\t', '|');
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    folder.close();
  }

  private static ProcessBuilder program(ScratchFolder folder, String name, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                name,
                "--no-defaults",
                "--datadir=" + folder.path().resolve("data"),
                "--tmpdir=" + folder.path(),
                "--user=" + System.getProperty("user.name")));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** Also takes away the accounts without a password that can be reached over the network. */
  private void createUser() throws IOException {
    Startup.await(
        "MariaDB",
        process::isAlive,
        folder.path().resolve("log"),
        () ->
            sql(
                "mysql",
                "DELETE FROM global_priv WHERE host <> 'localhost'; FLUSH PRIVILEGES; GRANT ALL ON *.* TO %s@'%s' IDENTIFIED BY '%s'"
                    .formatted(USER, Loopback.HOST, password)));
  }
}
