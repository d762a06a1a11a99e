package io.floe.cli;

import io.floe.cli.output.ExitCodes;
import io.floe.cli.output.JsonLog;
import io.floe.cli.output.Notice;
import io.floe.cli.output.RunResult;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point. The script bin/floe hands {@code demo} and {@code sandbox} to the sandbox
 * module.
 */
@Command(
    name = "floe",
    description = "Loads ODBC and JDBC sources into ClickHouse through Floe's data contracts.",
    mixinStandardHelpOptions = true,
    versionProvider = FloeCommand.Version.class,
    sortOptions = false,
    sortSynopsis = false,
    scope = ScopeType.INHERIT,
    subcommands = {RunCommand.class, VerifyCommand.class, ValidateCommand.class, SqlCommand.class})
public final class FloeCommand {
  private FloeCommand() {}

  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  static int execute(String... arguments) {
    CommandLine floe = new CommandLine(new FloeCommand());
    // Not in the annotation, or each subcommand would inherit it.
    floe.getCommandSpec()
        .usageMessage()
        .footer(
            "  demo      Loads sample orders into a local ClickHouse, and shows the result.",
            "  sandbox   Keeps the demo's databases up, and prints their JDBC URL.");
    return execute(floe, arguments);
  }

  /**
   * For a program that has only the command {@code run}, and connections of its own. Returns the
   * exit code.
   */
  public static int executeRun(String program, Connector connector, String... arguments) {
    RunCommand run = new RunCommand();
    run.config.connector = connector;
    CommandSpec floe =
        CommandSpec.wrapWithoutInspection(program)
            .name(program)
            .versionProvider(new Version())
            .mixinStandardHelpOptions(true)
            .scopeType(ScopeType.INHERIT);
    floe.usageMessage().sortOptions(false).sortSynopsis(false);
    return execute(new CommandLine(floe).addSubcommand(run), arguments);
  }

  private static int execute(CommandLine floe, String[] arguments) {
    return floe.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(FloeCommand::refuse)
        .setExecutionExceptionHandler(FloeCommand::fail)
        .execute(arguments);
  }

  private static int refuse(ParameterException mistake, String[] arguments) {
    CommandLine command = mistake.getCommandLine();
    if (arguments.length == 0) {
      command.usage(System.err);
      return ExitCodes.FAILED;
    }
    Notice error = Notice.of(new UsageMistake(mistake, List.of(arguments)).message());
    if (RunCommand.asksForJson(arguments)) {
      new JsonLog(System.out, Optional.empty(), true).finished(RunResult.unstarted(error));
    }
    System.err.println(error.asError());
    UnmatchedArgumentException.printSuggestions(mistake, System.err);
    System.err.println("See " + command.getCommandSpec().qualifiedName() + " --help.");
    return ExitCodes.FAILED;
  }

  private static int fail(Exception failure, CommandLine command, ParseResult parsed) {
    System.err.println(Notice.of(failure).asError());
    return ExitCodes.FAILED;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "floe-jdbc " + FloeCommand.class.getPackage().getImplementationVersion()
      };
    }
  }
}
