package io.floe.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Jvm;
import io.floe.testing.Scene;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * A client in a process and a folder of its own, which reaches ClickHouse through a proxy of its
 * own. It runs a statement for each line of its input.
 */
final class RacingClient implements AutoCloseable {
  static final String KILLED = "killed";

  final FaultProxy proxy;
  private final ProcessBuilder launch;
  private volatile Process process;
  private BufferedReader answers;

  /** The connection ch leads to the first server, and the ledger's to them all. */
  RacingClient(Scene scene, List<URI> servers, Path config) throws IOException {
    proxy = new FaultProxy(servers);
    Path folder = Files.createTempDirectory(scene.folder(), "container");
    launch =
        Jvm.RUNNING
            .quickJava(
                scene,
                "-Xmx128m",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                RacingClient.class.getName(),
                "jdbc:floe:" + Files.copy(config, folder.resolve("floe.yml")))
            .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
    launch
        .environment()
        .putAll(Map.of("CH_URL", proxy.url() + "/0", "LEDGER_URL", proxy.url().toString()));
  }

  /** Returns whether it had to. */
  boolean startIfDown() throws IOException {
    if (process != null && process.isAlive()) {
      return false;
    }
    process = launch.start();
    answers = process.inputReader(UTF_8);
    return true;
  }

  /** Returns the update count after "ok", the error, or {@link #KILLED}. */
  String run(String sql) {
    try {
      process.getOutputStream().write((sql + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
      return requireNonNullElse(answers.readLine(), KILLED);
    } catch (IOException gone) {
      return KILLED;
    }
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  void signal(String name) throws IOException {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().onExit().join();
  }

  @Override
  public void close() throws IOException {
    if (process != null) {
      kill();
    }
    proxy.close();
  }

  public static void main(String[] arguments) throws Exception {
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String sql = input.readLine(); sql != null; sql = input.readLine()) {
        try (Statement statement = connection.createStatement()) {
          System.out.println("ok " + statement.executeLargeUpdate(sql));
        } catch (SQLException e) {
          System.out.println(e.getMessage().replace('\n', ' '));
        }
      }
    }
  }
}
