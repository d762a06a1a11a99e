package io.floe.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sqlline.SqlLine;

/** sqlline, connected to one configuration. */
@Command(
    name = "sql",
    description = "Opens sqlline on a configuration, or runs a script up to its first error.")
final class SqlCommand implements Callable<Integer> {
  @Option(
      names = {"-c", "--config"},
      required = true,
      paramLabel = "FILE",
      description = "The YAML file.")
  String config = "";

  @Option(
      names = {"-f", "--file"},
      paramLabel = "SCRIPT",
      description = "SQL statements in UTF-8, each ended by a semicolon.")
  @Nullable Path script;

  @Override
  public Integer call() throws IOException {
    String url = "jdbc:floe:" + config;
    try {
      // sqlline would print a stack trace, and go on without a connection.
      DriverManager.getConnection(url).close();
    } catch (SQLException e) {
      System.err.println(e.getMessage());
      return 1;
    }
    if (script == null) {
      String[] arguments = {
        "-u", url, "--connectInteractionMode=notAskCredentials", "--isolation=TRANSACTION_NONE"
      };
      return new SqlLine().begin(arguments, null, true) == SqlLine.Status.OK ? 0 : 1;
    }
    if (!Files.isRegularFile(script)) {
      System.err.println("floe: there is no script " + script + ". Check the path.");
      return 1;
    }
    return new ScriptShell().run(url, script) ? 0 : 1;
  }
}
