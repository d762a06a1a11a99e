package io.floe.cli;

import io.floe.cli.output.ExitCodes;
import io.floe.cli.output.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sqlline.SqlLine;

/** {@code floe sql}: opens sqlline on a configuration, or runs a script. */
@Command(
    name = "sql",
    description = "Opens sqlline on a configuration, or runs a script up to its first error.")
final class SqlCommand implements Callable<Integer> {
  @Mixin ConfigOption config = new ConfigOption();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "SCRIPT",
      description = "SQL statements in UTF-8, each ended by a semicolon.")
  @Nullable Path script;

  @Override
  public Integer call() throws IOException, SQLException {
    // sqlline would print a stack trace, and go on without a connection.
    config.connect().close();
    String url = config.url();
    if (script == null) {
      String[] arguments = {
        "-u", url, "--connectInteractionMode=notAskCredentials", "--isolation=TRANSACTION_NONE"
      };
      return new SqlLine().begin(arguments, null, true) == SqlLine.Status.OK
          ? ExitCodes.OK
          : ExitCodes.FAILED;
    }
    if (!Files.isRegularFile(script)) {
      System.err.println(Notice.of("There is no script " + script + ". Check the path.").asError());
      return ExitCodes.FAILED;
    }
    return new ScriptShell().run(url, script) ? ExitCodes.OK : ExitCodes.FAILED;
  }
}
