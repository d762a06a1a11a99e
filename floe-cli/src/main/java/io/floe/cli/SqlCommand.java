package io.floe.cli;

import static java.util.Objects.requireNonNull;

import io.floe.cli.output.ExitCodes;
import io.floe.cli.output.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import sqlline.SqlLine;

/** {@code floe sql}: opens sqlline on a configuration, or runs a script or a statement. */
@Command(
    name = "sql",
    description = "Opens sqlline on a configuration, or runs a script or a statement.")
final class SqlCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Mixin ConfigOption config = new ConfigOption();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "SCRIPT",
      description =
          "SQL statements in UTF-8, each ended by a semicolon. They stop at the first error.")
  @Nullable Path script;

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "STATEMENT",
      description = "One SQL statement, which needs no semicolon.")
  @Nullable String statement;

  @Override
  public Integer call() throws IOException, SQLException {
    if (statement != null) {
      if (script != null) {
        throw new ParameterException(
            requireNonNull(spec).commandLine(), "-e and -f exclude each other. Give one of them.");
      }
      new SingleStatement(config, statement).run();
      return ExitCodes.OK;
    }
    // sqlline would print a stack trace, and go on without a connection.
    config.connect().close();
    String url = ShellDriver.register(config);
    if (script == null) {
      return converse(url) == SqlLine.Status.OK ? ExitCodes.OK : ExitCodes.FAILED;
    }
    if (!Files.isRegularFile(script)) {
      System.err.println(Notice.of("There is no script " + script + ". Check the path.").asError());
      return ExitCodes.FAILED;
    }
    return new ScriptShell().run(url, script) ? ExitCodes.OK : ExitCodes.FAILED;
  }

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
  private static SqlLine.Status converse(String url) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-u",
                url,
                "--connectInteractionMode=notAskCredentials",
                "--isolation=TRANSACTION_NONE"));
    if (System.console() == null) {
      arguments.add(ScriptShell.ANY_WIDTH);
    }
    return new SqlLine().begin(arguments.toArray(String[]::new), null, true);
  }
}
