package io.floe.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * The options {@code --config} and {@code --var}: the file that a command works on, and its
 * variables.
 */
final class ConfigOption {
  static final String VAR = "--var";

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  @Option(
      names = {"-c", "--config"},
      required = true,
      paramLabel = "FILE",
      description = "The YAML file.")
  String location = "";

  Connector connector = DriverManager::getConnection;

  private final Properties variables = new Properties();

  /** Not as picocli's map, whose errors quote the value, and which splits by its quotes. */
  @Option(
      names = VAR,
      paramLabel = "NAME=value",
      description = "Sets $${NAME} in the file, over the environment. It may be repeated.")
  void define(List<String> assignments) {
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank()) {
        throw new ParameterException(
            requireNonNull(spec).commandLine(),
            "A --var is not of the form NAME=value. It is not shown, since it may hold a secret.");
      }
      variables.setProperty(parts[0].strip(), parts[1]);
    }
  }

  /** Reads the file, and opens no database. */
  Connection connect() throws SQLException {
    return connector.connect("jdbc:floe:" + location, variables);
  }

  /** Without the URL's parameters, which may hold secrets. */
  String file() {
    return location.split("\\?", 2)[0];
  }

  /** A command on this file, as one would type it into a shell, less the variables' values. */
  String command(String name) {
    return "floe %s -c %s".formatted(name, shellWord(file()))
        + variables.stringPropertyNames().stream()
            .sorted()
            .map(variable -> " %s %s=...".formatted(VAR, shellWord(variable)))
            .collect(joining());
  }

  private static String shellWord(String text) {
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
