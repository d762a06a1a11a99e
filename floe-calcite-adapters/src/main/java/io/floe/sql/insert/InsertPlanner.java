package io.floe.sql.insert;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.Column;
import io.floe.clickhouse.Delivery;
import io.floe.clickhouse.Route;
import io.floe.config.Entity;
import io.floe.config.FloeConfig;
import io.floe.config.Merge;
import io.floe.config.Options;
import io.floe.config.Rules;
import io.floe.config.Schema;
import io.floe.config.Severity;
import io.floe.config.Sink;
import io.floe.config.Watermark;
import io.floe.config.WriteMode;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.Check;
import io.floe.gate.Contract;
import io.floe.gate.Feed;
import io.floe.load.Increment;
import io.floe.load.LoadPlan;
import io.floe.load.Subject;
import io.floe.run.Mismatch;
import io.floe.run.RejectRows;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Estate;
import io.floe.sql.catalog.Plan;
import io.floe.sql.local.Predicates;
import io.floe.sql.parse.Action;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.plan.QueryPlanner;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.jspecify.annotations.Nullable;

/**
 * Plans a load: matches the query's columns to the target's, binds the contract, and has the gate
 * rule applied.
 *
 * @param options the session's and the statement's
 */
public record InsertPlanner(
    Estate estate, Catalog catalog, Options options, Cancellation cancellation) {
  /** What is known of an entity's own load before any database is asked. */
  public static Subject subjectOf(Entity entity, Options options) {
    return new Subject(
        Optional.of(entity),
        String.join(".", entity.sink().accepted().sqlName()),
        entity.sink().mode(),
        entity.options().overriddenBy(options));
  }

  /** The same for an INSERT, whose entity is found by the target's name alone. */
  public static Subject subjectOf(Command.Planned command, FloeConfig config, Options options) {
    String label =
        ((SqlInsert) command.tree()).getTargetTable() instanceof SqlIdentifier name
            ? String.join(".", name.names)
            : "";
    return subjectOf(
        command.action(),
        config.entities().stream()
            .filter(
                entity ->
                    String.join(".", entity.sink().accepted().sqlName()).equalsIgnoreCase(label)
                        && options.entity().map(entity.name()::equalsIgnoreCase).orElse(true))
            .findFirst(),
        label,
        options);
  }

  private static Subject subjectOf(
      Action action, Optional<Entity> entity, String label, Options options) {
    WriteMode mode =
        action == Action.OVERWRITE
            ? WriteMode.OVERWRITE
            : entity
                .map(known -> known.sink().mode())
                .filter(WriteMode::isMerge)
                .orElse(WriteMode.APPEND);
    return new Subject(
        entity,
        label,
        mode,
        entity.map(Entity::options).orElse(Options.NONE).overriddenBy(options));
  }

  public Insert plan(Command.Planned command, List<List<@Nullable Object>> sets) {
    SqlInsert insert = (SqlInsert) command.tree();
    if (!(insert.getTargetTable() instanceof SqlIdentifier name)) {
      throw FloeException.unsupported(
          "A hint or an extension on the target of an INSERT", "Name the table alone");
    }
    InsertTarget target = InsertTarget.find(name.names, catalog, cancellation);
    Subject subject =
        subjectOf(
            command.action(), target.entity(estate, options.entity()), target.label(), options);
    TargetColumns columns = new TargetColumns(target, subject);
    Optional<List<String>> listed =
        Optional.ofNullable(insert.getTargetColumnList())
            .map(
                list ->
                    columns.listed(
                        list.stream()
                            .map(node -> String.join(".", ((SqlIdentifier) node).names))
                            .toList()));
    InsertSource source =
        InsertSource.of(command, insert, sets, new QueryPlanner(catalog, options.pushdown()));
    return plan(
        target,
        subject,
        columns,
        source,
        command.byName()
            ? ColumnMatch.byName(columns, listed, source.names())
            : ColumnMatch.byPosition(
                columns, listed.orElseGet(columns::all), source.names().size()),
        Optional.empty());
  }

  /** The entity's own query, BY NAME, in its write mode. */
  public Insert plan(Entity entity) {
    InsertTarget target =
        InsertTarget.find(entity.sink().accepted().sqlName(), catalog, cancellation);
    Subject subject = subjectOf(entity, options);
    TargetColumns columns = new TargetColumns(target, subject);
    InsertSource source = InsertSource.of(entity, new QueryPlanner(catalog, options.pushdown()));
    return plan(
        target,
        subject,
        columns,
        source,
        ColumnMatch.byName(columns, Optional.empty(), source.names()),
        entity.watermark());
  }

  /** An INSERT of no rows into an entity's target, which feeds every column that it can. */
  public Insert rehearse(Entity entity) {
    InsertTarget target =
        InsertTarget.find(entity.sink().accepted().sqlName(), catalog, cancellation);
    Subject subject = subjectOf(Action.INSERT, Optional.of(entity), target.label(), options);
    TargetColumns columns = new TargetColumns(target, subject);
    List<String> fed =
        Stream.concat(
                columns.rules().schema().columns().stream().map(Schema.Declared::name),
                columns.all().stream().filter(name -> target.table().known(name).isPresent()))
            .distinct()
            .toList();
    InsertSource source = InsertSource.empty(fed, new QueryPlanner(catalog, false));
    return plan(
        target,
        subject,
        columns,
        source,
        ColumnMatch.byPosition(columns, fed, fed.size()),
        Optional.empty());
  }

  private Insert plan(
      InsertTarget target,
      Subject subject,
      TargetColumns columns,
      InsertSource whole,
      ColumnMatch match,
      Optional<Watermark> watermark) {
    InsertSource source = whole.narrowed(match.read());
    Optional<Sink.Table> rejectTable =
        subject.entity().flatMap(entity -> entity.sink().rejectTable());
    if (subject.hasMasks()
        && source.readsRowDataOf(
            ImmutableSet.of("rejected", rejectTable.map(Sink.Table::table).orElse("rejected")))) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The entity "
              + subject.name()
              + " has pii, so its rejected rows are masked already, and loading them would mask"
              + " them twice",
          "Correct the rows in the source, and load them from there");
    }
    SetCounts counts = new SetCounts(source.sets());
    Plan rows = source.plan(counts);
    Map<String, Feed.Input> inputs = new LinkedHashMap<>(match.inputs(rows.columns()));
    inputs.replaceAll(
        (name, input) ->
            new Feed.Input(
                input.index(),
                source.inItsZone(input.column(), input.index(), columns.takesTimestamps(name)),
                input.source()));
    Contract unchecked =
        Contract.bind(
            subject.options().severity(), columns.rules(), subject.mode(), columns.feeds(inputs));
    Contract contract =
        unchecked.with(
            unchecked.rules().schema().checks().stream()
                .map(check -> compile(check, subject, unchecked))
                .toList());
    Route route =
        route(
            target,
            contract,
            columns.merge(),
            target.server().config().settings().overriddenBy(subject.options()));
    Optional<IncrementalRows> recent =
        watermark
            .map(mark -> columns.watermark(mark, contract.feeds()))
            .map(
                feed ->
                    new IncrementalRows(
                        source,
                        feed.input().orElseThrow().index(),
                        new Increment(
                            subject.entity().orElseThrow(),
                            feed,
                            route.delivery(),
                            estate.store(),
                            cancellation),
                        options.pushdown(),
                        counts));
    LoadPlan load =
        new LoadPlan(
            subject,
            contract,
            route,
            match.mismatch(),
            rejectTable.map(this::planRejects),
            recent.map(IncrementalRows::increment));
    RelNode root = source.planner().insert(target.label(), source.root(), WriteRel.gateRule(load));
    if (!(root instanceof WriteRel write && write.getInput() instanceof GateRel)) {
      throw new IllegalStateException("an INSERT was planned without its gate");
    }
    return new Insert(write, write.load(), recent.isPresent() ? recent.get() : rows, counts);
  }

  private Check compile(Schema.Check check, Subject subject, Contract contract) {
    try {
      QueryPlanner planner = new QueryPlanner(catalog, false);
      return new Check(
          check.name(),
          check.severity().orElse(contract.severity()),
          Predicates.compile(
              planner.predicate(CommandParser.expression(check.expression()), contract.checked())));
    } catch (FloeException e) {
      throw e.after(
          "The check %s of the entity %s cannot be run over the columns that are fed or declared, which are %s"
              .formatted(
                  check.name(),
                  subject.name(),
                  String.join(", ", Lists.transform(contract.checked(), Column::name))));
    }
  }

  /** A token or a batch-scoped value of the session is meant for the accepted rows. */
  private LoadPlan planRejects(Sink.Table sink) {
    try {
      InsertTarget target = InsertTarget.find(sink.sqlName(), catalog, cancellation);
      Subject subject =
          new Subject(Optional.empty(), target.label(), WriteMode.APPEND, sink.options());
      TargetColumns columns = new TargetColumns(target, subject);
      List<String> names = columns.listed(Lists.transform(RejectRows.COLUMNS, Column::name));
      Contract contract =
          Contract.bind(
              Severity.ABORT,
              Rules.NONE,
              WriteMode.APPEND,
              columns.feeds(
                  ColumnMatch.byPosition(columns, names, names.size()).inputs(RejectRows.COLUMNS)));
      Options settings =
          target
              .server()
              .config()
              .settings()
              .withoutBatchValues()
              .overriddenBy(sink.options())
              .overriddenBy(options.withoutBatchValues());
      return new LoadPlan(
          subject,
          contract,
          route(target, contract, Merge.DEFAULT, settings),
          Mismatch.NONE,
          Optional.empty(),
          Optional.empty());
    } catch (FloeException e) {
      throw e.after(
          "The table of sink.rejected cannot be written; it needs the columns of floe.rejected");
    }
  }

  private Route route(InsertTarget target, Contract contract, Merge merge, Options all) {
    target.server().settings().check(all.clickHouseSettings(), cancellation);
    return Route.choose(
        new Delivery(
            target.server(),
            target.table(),
            contract.written(),
            contract.mode(),
            contract.rules().schema().primaryKey(),
            merge,
            all.clickHouseSettings()),
        all.publish(),
        cancellation);
  }
}
