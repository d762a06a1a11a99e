package io.floe.sql;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.batch.Execution;
import io.floe.batch.RowStream;
import io.floe.config.FloeConfig;
import io.floe.config.FloeUrl;
import io.floe.config.Options;
import io.floe.load.Load;
import io.floe.run.RunRecord;
import io.floe.run.RunStore;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Database;
import io.floe.sql.catalog.Plan;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.plan.InsertPlanner;
import io.floe.sql.plan.QueryPlanner;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlInsert;
import org.jspecify.annotations.Nullable;

/** One JDBC connection's state: its configuration, databases and options. Thread-safe. */
public final class Session implements AutoCloseable {
  private final FloeConfig config;
  private final RunStore store;
  private final List<Database> databases;
  private final SessionOptions options;
  private final AtomicLong publications = new AtomicLong();
  private volatile Optional<RunRecord> lastRun = Optional.empty();

  /** Reads the configuration, and opens no database. */
  public Session(FloeUrl url, Consumer<SQLWarning> warnings) {
    this.config = FloeConfig.read(url, System.getenv(), warnings);
    this.store = new RunStore(config.reportPath());
    this.databases =
        config.connections().values().stream()
            .map(connection -> new Database(connection, config.redactor()))
            .toList();
    this.options = new SessionOptions(Options.among(url.properties()), databases);
  }

  /** How many loads have, or may have, added rows to a target. */
  public long publications() {
    return publications.get();
  }

  public Outcome execute(Command command, Request request) {
    Options current = options.current();
    try (Cleanup owned = new Cleanup();
        Cancellation.Registration unused = request.cancellation().timeLimit(request.timeout())) {
      Execution execution =
          owned.own(
              new Execution(request.cancellation(), current.memoryLimit(), current.batchRows()));
      if (!(command instanceof Command.Planned planned)) {
        return explained(execution, () -> options.apply(command, request.cancellation()));
      }
      Catalog catalog = new Catalog(databases, store, lastRun, current, execution);
      if (!planned.isInsert()) {
        return explained(
            execution,
            () ->
                query(
                    planned,
                    new QueryPlanner(catalog, current.pushdown()),
                    request,
                    execution,
                    owned));
      }
      InsertPlanner planner =
          new InsertPlanner(catalog, config.entities(), current, request.cancellation());
      InsertPlanner.Insert insert =
          explained(execution, () -> planner.plan((SqlInsert) planned.bind(request.parameters())));
      return planned.explain()
          ? explain(insert.root(), execution, owned)
          : load(insert, request, execution);
    }
  }

  /** Lets a metadata call look at the schemas. */
  public <T> T browse(Function<Catalog, T> look) {
    Options current = options.current();
    try (Execution execution =
        new Execution(new Cancellation(), current.memoryLimit(), current.batchRows())) {
      return look.apply(new Catalog(databases, store, lastRun, current, execution));
    }
  }

  @Override
  public void close() {
    try (Cleanup cleanup = new Cleanup()) {
      databases.forEach(cleanup::own);
    }
  }

  private Rows query(
      Command.Planned command,
      QueryPlanner planner,
      Request request,
      Execution execution,
      Cleanup owned) {
    QueryPlanner.Query query =
        planner.plan(
            command.bind(request.parameters()), command.explain() ? 0 : request.mostRows());
    if (command.explain()) {
      return explain(query.root(), execution, owned);
    }
    Plan plan = query.plan();
    List<Column> columns =
        Streams.zip(plan.columns().stream(), query.names().stream(), Column::named).toList();
    return new Rows(columns, plan.open(execution), execution, request.timeout(), owned);
  }

  private Rows explain(RelNode plan, Execution execution, Cleanup owned) {
    List<Column> column = List.of(new Column("PLAN", ColumnType.TEXT, false));
    String text = config.redactor().redact(RelOptUtil.toString(plan));
    Iterator<@Nullable Object[]> lines =
        Iterators.transform(text.lines().iterator(), line -> new Object[] {line});
    return new Rows(
        column, new RowStream(column, lines, () -> {}, execution), execution, Duration.ZERO, owned);
  }

  private static <T> T explained(Execution execution, Supplier<T> step) {
    try {
      return step.get();
    } catch (StackOverflowError e) {
      throw CommandParser.tooDeep();
    } catch (RuntimeException | Error e) {
      throw execution.explain(e);
    }
  }

  private Outcome load(InsertPlanner.Insert insert, Request request, Execution execution) {
    Load load = new Load(insert.load(), store, execution, request.warnings());
    try {
      return new Outcome.Count(load.run(() -> insert.source().open(execution)));
    } finally {
      lastRun = Optional.of(load.record());
      if (load.record().progress().counts().acceptedTotal() > 0) {
        publications.incrementAndGet();
      }
    }
  }
}
