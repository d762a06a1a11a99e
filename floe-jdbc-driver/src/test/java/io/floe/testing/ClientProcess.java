package io.floe.testing;

import io.floe.sandbox.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs one statement in a JVM of its own, which a test may kill. */
public final class ClientProcess {
  private ClientProcess() {}

  public static Process start(Scene scene, String sql) throws IOException {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=" + Files.createDirectories(scene.folder().resolve("tmp")),
            "-cp",
            System.getProperty("java.class.path"),
            ClientProcess.class.getName(),
            "jdbc:floe:" + scene.folder().resolve("floe.yml"),
            sql);
    scene.properties.forEach(
        (name, value) -> java.environment().put(name.toString(), value.toString()));
    return java.redirectErrorStream(true)
        .redirectOutput(scene.folder().resolve("client.log").toFile())
        .start();
  }

  public static void main(String[] arguments) throws SQLException {
    PostgresServer.odbcLog(ProcessHandle.current().pid()).toFile().deleteOnExit();
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      if (statement.execute(arguments[1])) {
        Client.rows(statement.getResultSet()).forEach(System.out::println);
      }
    }
  }
}
