package io.floe.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-u",
                "jdbc:floe:" + config,
                "--connectInteractionMode=notAskCredentials",
                "--isolation=TRANSACTION_NONE"));
    if (script != null) {
      // Without a terminal, sqlline takes the width for zero and prints empty tables.
      arguments.addAll(List.of("--maxWidth=100000", "--run=" + script));
    }
    SqlLine.Status status =
        new SqlLine().begin(arguments.toArray(String[]::new), null, script == null);
    return status == SqlLine.Status.OK ? 0 : 1;
  }
}
