package io.floe.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * A temporary MySQL or MariaDB server on loopback. Its time zone and collation are not the neutral
 * ones, so that code which depends on them fails its tests.
 */
public final class MySqlServer implements Closeable {
  private static final String USER = "etl";

  private final Build build;
  private final ScratchFolder folder;
  private final Process process;
  private final int port;
  private final String password = UUID.randomUUID().toString();

  /**
   * The programs and drivers of one maker.
   *
   * @param name as in its JDBC URLs
   * @param installer with its options, as is the server
   * @param closing takes away the accounts without a password that can be reached over the network
   */
  private record Build(
      String name,
      List<String> installer,
      List<String> server,
      String client,
      String odbcDriver,
      String closing) {}

  private MySqlServer(Build build, ScratchFolder folder, Process process, int port) {
    this.build = build;
    this.folder = folder;
    this.process = process;
    this.port = port;
  }

  /** Returns once the server answers. */
  public static MySqlServer startMariaDb() throws IOException {
    // Debian keeps the server off the PATH of all but root.
    return start(
        new Build(
            "mariadb",
            List.of(
                "mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"),
            List.of(
                Files.exists(Path.of("/usr/sbin/mariadbd")) ? "/usr/sbin/mariadbd" : "mariadbd"),
            "mariadb",
            "MariaDB Unicode",
            "DELETE FROM global_priv WHERE host <> 'localhost'; FLUSH PRIVILEGES;"));
  }

  /** The same for MySQL, whose server, client and ODBC driver are installed under that folder. */
  public static MySqlServer startMySql(Path home) throws IOException {
    String server = home.resolve("bin/mysqld").toString();
    return start(
        new Build(
            "mysql",
            List.of(server, "--initialize-insecure"),
            List.of(
                server, "--mysqlx=OFF", "--skip-log-bin", "--cte-max-recursion-depth=100000000"),
            home.resolve("bin/mysql").toString(),
            home.resolve("lib/libmyodbc9w.so").toString(),
            ""));
  }

  private static MySqlServer start(Build build) throws IOException {
    ScratchFolder folder = ScratchFolder.create(build.name);
    try {
      return start(build, folder);
    } catch (IOException e) {
      folder.close();
      throw e;
    }
  }

  private static MySqlServer start(Build build, ScratchFolder folder) throws IOException {
    int port = Loopback.freePort();
    Programs.run(program(folder, build.installer), "");
    Process process =
        program(
                folder,
                build.server,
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
    MySqlServer server = new MySqlServer(build, folder, process, port);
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

  /** The variable that its connection strings and URLs take the password from. */
  public String passwordVariable() {
    return build.name.toUpperCase(Locale.ROOT) + "_PASSWORD";
  }

  public String connectionString(String database) {
    return "Driver={%s};Server=%s;Port=%s;Database=%s;Uid=%s;Pwd=${%s}"
        .formatted(build.odbcDriver, Loopback.HOST, port, database, USER, passwordVariable());
  }

  public String jdbcUrl(String database) {
    return "jdbc:%s://%s:%s/%s?user=%s&password=${%s}"
        .formatted(build.name, Loopback.HOST, port, database, USER, passwordVariable());
  }

  /** Runs a script in UTC, and returns its rows with "|" between the values. */
  public String sql(String database, String script) throws IOException {
    ProcessBuilder client =
        new ProcessBuilder(
            build.client,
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

  private static ProcessBuilder program(
      ScratchFolder folder, List<String> program, String... arguments) {
    List<String> command = new ArrayList<>(program);
    command.addAll(
        1,
        List.of(
            "--no-defaults",
            "--datadir=" + folder.path().resolve("data"),
            "--tmpdir=" + folder.path(),
            "--user=" + System.getProperty("user.name")));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  private void createUser() throws IOException {
    Startup.await(
        build.name,
        process::isAlive,
        folder.path().resolve("log"),
        () ->
            sql(
                "mysql",
                build.closing
                    + "CREATE USER IF NOT EXISTS %s@'%s' IDENTIFIED BY '%s'; GRANT ALL ON *.* TO %1$s@'%2$s'"
                        .formatted(USER, Loopback.HOST, password)));
  }
}
