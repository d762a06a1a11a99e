package io.floe.sql;

import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.Worker;
import io.floe.config.FloeConfig;
import io.floe.config.FloeUrl;
import io.floe.config.option.Options;
import io.floe.config.report.ReportConfig;
import io.floe.config.yaml.ConfigCopy;
import io.floe.config.yaml.ConfigReader;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.Ledger;
import io.floe.ledger.StoredJson;
import io.floe.ledger.clickhouse.ClickHouseLedger;
import io.floe.ledger.clickhouse.LedgerDatabase;
import io.floe.ledger.file.FileLedger;
import io.floe.load.task.Task;
import io.floe.load.task.TaskResult;
import io.floe.load.task.TaskRunner;
import io.floe.load.task.Workers;
import io.floe.source.driver.VendorList;
import io.floe.source.vendor.Vendors;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Database;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.parse.Command;
import io.floe.sql.plan.RowConditions;
import io.floe.sql.procedure.Procedures;
import io.floe.sql.pushdown.CalciteDialect;
import io.floe.sql.statement.Loads;
import io.floe.sql.statement.Queries;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementRequest;
import io.floe.sql.statement.StatementResult;
import io.floe.sql.statement.TaskLoad;
import io.floe.sql.system.SystemNamespace;
import io.floe.type.Column;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** One JDBC connection's state: its configuration, databases and options. Thread-safe. */
public final class Session implements AutoCloseable {
  private static final VendorList VENDORS = Vendors.all(CalciteDialect::of);

  private final SessionOptions options;
  private final SessionState session;
  private final Cancellation browsing = new Cancellation();

  private Session(FloeConfig config, Options own, Optional<Workers> workers, boolean isWorker) {
    List<Database> databases =
        config.connections().values().stream()
            .map(connection -> new Database(connection, config.redactor(), VENDORS))
            .toList();
    this.session =
        new SessionState(
            config, ledgerOf(config.report(), databases), databases, workers, isWorker);
    this.options = new SessionOptions(own, databases);
  }

  /**
   * Reads the configuration, and opens no database. With a runner, other processes stage the rows
   * of {@code floe.run}.
   */
  public static Session open(
      FloeUrl url, Optional<TaskRunner> runner, Consumer<SQLWarning> warnings) {
    ConfigReader reader = ConfigReader.of(url, System.getenv());
    FloeConfig config = reader.read(VENDORS, warnings);
    RowConditions.warnOfChecks(config.entities(), warnings);
    if (runner.isPresent() && config.report().clickHouse().isEmpty()) {
      throw new FloeException(
          ErrorCode.CONFIG_INVALID,
          "On Spark, "
              + config.header().file()
              + " needs report.clickhouse, since the executors share no folder",
          "Add report: { clickhouse: { connection: <a ClickHouse connection> } }");
    }
    return new Session(
        config,
        Options.among(url.properties()),
        runner.map(tasks -> new Workers(tasks, () -> StoredJson.text(reader.copy()))),
        false);
  }

  /**
   * Makes one attempt at a task of a {@link TaskRunner}, and returns the answer. An interrupt stops
   * it, and then it throws. The environment gives the secrets.
   */
  public static String runTask(String text, Map<String, String> environment) {
    Task task = StoredJson.parse(text, Task.class);
    Cancellation cancellation = new Cancellation();
    try (Worker worker = new Worker("task", cancellation, Optional.empty())) {
      TaskResult result =
          worker.call(() -> attempt(task, environment, cancellation), unclaimed -> {});
      // Another attempt may yet succeed.
      cancellation.check();
      return StoredJson.text(result);
    }
  }

  /** How many loads have, or may have, changed a target. */
  public long publications() {
    return session.publications();
  }

  public StatementResult execute(Command command, StatementRequest request) {
    try (Cancellation.Registration unused = request.cancellation().timeLimit(request.timeout())) {
      if (!(command instanceof Command.Planned planned)) {
        return options.apply(command, request);
      }
      StatementContext context =
          new StatementContext(session, options.of(planned, request), request);

      return switch (planned.action()) {
        case QUERY -> new Queries(context).select(planned);
        case INSERT, OVERWRITE, CREATE -> new Loads(context).insert(planned);
        case CALL -> Procedures.call(planned, context);
      };
    }
  }

  /**
   * The columns of a command's rows, without running it. Absent if it has none, or if they cannot
   * be told yet.
   *
   * @param request with all of the parameters, or with none
   */
  public Optional<List<Column>> describe(Command command, StatementRequest request) {
    if (!(command instanceof Command.Planned planned) || !planned.returnsRows()) {
      return Optional.empty();
    }
    try (Cancellation.Registration unused = request.cancellation().timeLimit(request.timeout())) {
      return new Queries(new StatementContext(session, options.current(), request))
          .describe(planned);
    }
  }

  /** Lets a metadata call look at the schemas. */
  public <T> T browse(Function<Catalog, T> look) {
    Options current = options.current();
    try (Execution execution =
        new Execution(browsing, current.memoryLimit(), current.batchRows())) {
      return look.apply(SystemNamespace.catalog(session, current, Optional.empty(), execution));
    }
  }

  @Override
  public void close() {
    browsing.cancel();
    try (Cleanup cleanup = new Cleanup()) {
      session.databases().forEach(cleanup::own);
    }
  }

  private static TaskResult attempt(
      Task task, Map<String, String> environment, Cancellation cancellation) {
    try (Session worker =
        new Session(
            ConfigReader.of(StoredJson.parse(task.config(), ConfigCopy.class), environment)
                .read(VENDORS, warning -> {}),
            Options.NONE,
            Optional.empty(),
            true)) {
      return new TaskLoad(
              new StatementContext(
                  worker.session,
                  Options.ofAnotherMachine(task.load().options()),
                  new StatementRequest(List.of(), 0, Duration.ZERO, cancellation, warning -> {})),
              task)
          .run();
    } catch (FloeException e) {
      return TaskResult.unstarted(task, e);
    }
  }

  private static Function<Cancellation, Ledger> ledgerOf(
      ReportConfig report, List<Database> databases) {
    if (report.clickHouse().isEmpty()) {
      return cancellation -> new FileLedger(report.path().orElseThrow());
    }
    ReportConfig.InClickHouse place = report.clickHouse().get();
    Database connection =
        databases.stream()
            .filter(one -> one.name().equals(place.connection()))
            .findFirst()
            .orElseThrow();
    LedgerDatabase database = new LedgerDatabase(place, connection::writable);
    return cancellation -> new ClickHouseLedger(database, report.path(), cancellation);
  }
}
