package io.floe.cli;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import picocli.CommandLine.Option;

/** The {@code --config} option, which names the configuration file that a command works on. */
final class ConfigOption {
  @Option(
      names = {"-c", "--config"},
      required = true,
      paramLabel = "FILE",
      description = "The YAML file.")
  String location = "";

  String url() {
    return "jdbc:floe:" + location;
  }

  /** Reads the file, and opens no database. */
  Connection connect() throws SQLException {
    return DriverManager.getConnection(url());
  }

  /** Without the URL's parameters, which may hold secrets. */
  String file() {
    return location.split("\\?", 2)[0];
  }

  /** A command on this file, as one would type it into a shell. */
  String command(String name) {
    String file = file();
    return "floe %s -c %s"
        .formatted(name, file.matches("[\\w./-]+") ? file : "'" + file.replace("'", "'\\''") + "'");
  }
}
