package io.floe.cli;

import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. The script hands {@code demo} and {@code sandbox} to the sandbox module. */
@Command(
    name = "floe",
    description = "Loads ODBC sources into ClickHouse through Floe's data contracts.",
    subcommands = SqlCommand.class,
    footer = {
      "  demo     Loads sample orders into a local ClickHouse, and shows the result.",
      "  sandbox  Keeps the demo's databases up, and prints their JDBC URL."
    })
public final class FloeCommand {
  /** Floe keeps 2 for an aborted load. */
  private static final int BAD_USAGE = 1;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private FloeCommand() {}

  public static void main(String[] arguments) {
    if (arguments.length > 0 && Set.of("run", "validate").contains(arguments[0])) {
      System.err.println(
          "floe: the command "
              + arguments[0]
              + " is not supported. Use: floe sql -c FILE -f SCRIPT");
      System.exit(BAD_USAGE);
    }
    System.exit(
        new CommandLine(new FloeCommand())
            .setExpandAtFiles(false)
            .setExitCodeExceptionMapper(failure -> BAD_USAGE)
            .execute(arguments));
  }
}
