package io.floe.cli;

import static java.util.Objects.requireNonNull;

import io.floe.cli.output.JsonLog;
import io.floe.cli.output.Notice;
import io.floe.cli.output.RunLog;
import io.floe.cli.output.RunResult;
import io.floe.cli.output.Terminal;
import io.floe.cli.output.TextLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code floe run}: executes {@code CALL floe.run}, logs it, and sets the exit code. */
@Command(
    name = "run",
    description = "Loads the mirrors and the entities that have a query, and shows the results.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Every entity was loaded or skipped, even if rows were rejected.",
      "1:An entity failed, the run was cancelled, or the command is wrong.",
      "2:The contract aborted an entity, and none failed.",
      "3:With --fail-on-rejects, a row was rejected, and nothing failed or was aborted."
    })
final class RunCommand implements Callable<Integer> {
  private static final String LOG_FORMAT = "--log-format";

  enum LogFormat {
    TEXT,
    JSON
  }

  @Spec @Nullable CommandSpec spec;

  @Mixin ConfigOption config = new ConfigOption();

  @Mixin EntitiesOption entities = new EntitiesOption();

  @Option(
      names = "--run-id",
      paramLabel = "ID",
      description = "Names the run. One that is on record is refused.")
  String runId = RunRequest.newId();

  @Option(
      names = "--load-key",
      paramLabel = "KEY",
      description = "Skips each target that this key was published to.")
  @Nullable String loadKey;

  @Option(
      names = "--dry-run",
      description = "Reads and checks every row, and writes nothing to ClickHouse.")
  boolean dryRun;

  @Option(names = "--full-refresh", description = "Has incremental entities read all their rows.")
  boolean fullRefresh;

  @Option(
      names = "--fail-on-rejects",
      description = "Exits 3 if a row was rejected. The accepted rows are still published.")
  boolean failOnRejects;

  @Option(
      names = "--metrics-file",
      paramLabel = "FILE",
      description = "Writes each entity's counts and last success there, for Prometheus.")
  @Nullable Path metricsPath;

  @Option(
      names = LOG_FORMAT,
      paramLabel = "text|json",
      description = "With json, standard output holds only JSON lines.")
  LogFormat format = LogFormat.TEXT;

  @Option(
      names = "--quiet",
      description = "Shows no progress, and as text only warnings and errors.")
  boolean quiet;

  @Option(names = "--verbose", description = "Adds a failure's stack trace.")
  boolean verbose;

  /** Whether arguments that could not be parsed ask for the JSON log. */
  static boolean asksForJson(String[] arguments) {
    return arguments[0].equals("run")
        && String.join(" ", arguments).matches("(?is).* " + LOG_FORMAT + "[ =]json( .*)?");
  }

  @Override
  public Integer call() throws InterruptedException {
    RunRequest request =
        new RunRequest(runId, entities.names(), Optional.ofNullable(loadKey), dryRun, fullRefresh);
    Optional<MetricsFile> metrics = Optional.ofNullable(metricsPath).map(this::writable);
    RunLog log =
        format == LogFormat.JSON
            ? new JsonLog(System.out, Optional.of(runId), quiet)
            : new TextLog(System.out, Terminal.ofLauncher(), runId, quiet);
    StopSignals signals = StopSignals.install();
    log.started();
    RunResult result =
        new RunMonitor(config, log, signals, this::trace)
            .run(request)
            .failingOnRejects(failOnRejects);
    metrics.ifPresent(file -> file.write(result, config, log::warning));
    log.finished(result);
    explain(result);
    return result.exitCode();
  }

  private MetricsFile writable(Path path) {
    MetricsFile file = new MetricsFile(path);
    try {
      file.check();
    } catch (IOException e) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(), file.explain(e) + " Nothing was loaded.", e);
    }
    return file;
  }

  /** On standard error in either format, where cron's mail and a pipe's user see it. */
  private void explain(RunResult result) {
    result.errors().forEach(error -> System.err.println(error.asError()));
    if (result.errors().stream().anyMatch(Notice::callsForDiagnosis)) {
      System.err.println("To test every connection: " + config.command("validate") + " --connect");
    }
  }

  private void trace(Throwable failure) {
    if (verbose) {
      failure.printStackTrace(System.err);
    }
  }
}
