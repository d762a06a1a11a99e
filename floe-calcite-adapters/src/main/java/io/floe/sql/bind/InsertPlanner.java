package io.floe.sql.bind;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.Entity;
import io.floe.config.EntityRules;
import io.floe.config.FloeConfig;
import io.floe.config.MergeOptions;
import io.floe.config.Schema;
import io.floe.config.Sink;
import io.floe.config.Watermark;
import io.floe.config.WriteMode;
import io.floe.config.option.Options;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.rule.CheckRule;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Rule;
import io.floe.ledger.RejectRows;
import io.floe.load.IncrementalStart;
import io.floe.load.LoadIdentity;
import io.floe.load.LoadPlan;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.local.check.CheckCompiler;
import io.floe.sql.parse.Action;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.relation.QueryPlan;
import io.floe.type.Column;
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
    SessionState session, Catalog catalog, Options options, Cancellation cancellation) {
  /** What is known of an INSERT before any database is asked. Its entity is found by name alone. */
  public static LoadIdentity identityOf(
      Command.Planned command, FloeConfig config, Options options) {
    String label =
        ((SqlInsert) command.tree()).getTargetTable() instanceof SqlIdentifier name
            ? String.join(".", name.names)
            : "";
    return identityOf(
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

  private static LoadIdentity identityOf(
      Action action, Optional<Entity> entity, String label, Options options) {
    WriteMode mode =
        action == Action.OVERWRITE
            ? WriteMode.OVERWRITE
            : entity
                .map(known -> known.sink().mode())
                .filter(WriteMode::isMerge)
                .orElse(WriteMode.APPEND);
    return new LoadIdentity(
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
    LoadIdentity identity =
        identityOf(
            command.action(), target.entity(session, options.entity()), target.label(), options);
    TargetColumns columns = new TargetColumns(target, identity);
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
        identity,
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
    LoadIdentity identity = LoadIdentity.of(entity, options);
    TargetColumns columns = new TargetColumns(target, identity);
    InsertSource source = InsertSource.of(entity, new QueryPlanner(catalog, options.pushdown()));
    return plan(
        target,
        identity,
        columns,
        source,
        ColumnMatch.byName(columns, Optional.empty(), source.names()),
        entity.watermark());
  }

  /** An INSERT of no rows into an entity's target, which feeds every column that it can. */
  public Insert rehearse(Entity entity) {
    InsertTarget target =
        InsertTarget.find(entity.sink().accepted().sqlName(), catalog, cancellation);
    LoadIdentity identity = identityOf(Action.INSERT, Optional.of(entity), target.label(), options);
    TargetColumns columns = new TargetColumns(target, identity);
    List<String> fed =
        Stream.concat(
                columns.rules().schema().columns().stream().map(Schema.Declared::name),
                columns.all().stream().filter(name -> target.table().known(name).isPresent()))
            .distinct()
            .toList();
    InsertSource source = InsertSource.empty(fed, new QueryPlanner(catalog, false));
    return plan(
        target,
        identity,
        columns,
        source,
        ColumnMatch.byPosition(columns, fed, fed.size()),
        Optional.empty());
  }

  private Insert plan(
      InsertTarget target,
      LoadIdentity identity,
      TargetColumns columns,
      InsertSource whole,
      ColumnMatch match,
      Optional<Watermark> watermark) {
    InsertSource source = whole.narrowed(match.read());
    Optional<Sink.Table> rejectTable =
        identity.entity().flatMap(entity -> entity.sink().rejectTable());
    if (identity.hasMasks()
        && source.readsRowDataOf(
            ImmutableSet.of("rejected", rejectTable.map(Sink.Table::table).orElse("rejected")))) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The entity "
              + identity.name()
              + " has pii, so its rejected rows are masked already, and loading them would mask"
              + " them twice",
          "Correct the rows in the source, and load them from there");
    }
    ParameterSetCounts counts = new ParameterSetCounts(source.sets());
    QueryPlan rows = source.plan(counts);
    Map<String, ColumnMapping.Input> inputs = new LinkedHashMap<>(match.inputs(rows.columns()));
    inputs.replaceAll(
        (name, input) ->
            new ColumnMapping.Input(
                input.index(),
                source.inItsZone(input.column(), input.index(), columns.takesTimestamps(name)),
                input.source()));
    Contract unchecked =
        Contract.bind(
            identity.options().severity(),
            columns.rules(),
            identity.mode(),
            columns.mappings(inputs));
    Contract contract =
        unchecked.with(
            unchecked.schema().checks().stream()
                .map(check -> compile(check, identity, unchecked))
                .toList());
    PublishStrategy strategy =
        strategy(
            target,
            contract,
            columns.merge(),
            target.server().config().settings().overriddenBy(identity.options()));
    Optional<IncrementalRows> recent =
        watermark
            .map(mark -> columns.watermark(mark, contract.mappings()))
            .map(
                mapping ->
                    new IncrementalRows(
                        source,
                        mapping.input().orElseThrow().index(),
                        new IncrementalStart(
                            identity.entity().orElseThrow(),
                            mapping,
                            strategy.request(),
                            session.ledger(),
                            cancellation),
                        options.pushdown(),
                        counts));
    QueryPlan read = recent.isPresent() ? recent.get() : rows;
    LoadPlan load =
        new LoadPlan(
            identity,
            new LoadPlan.Rows(read::open, counts::reject),
            contract,
            strategy,
            match.mismatch(),
            rejectTable.map(this::planRejects),
            recent.map(IncrementalRows::increment));
    RelNode root = source.planner().insert(target.label(), source.root(), WriteRel.gateRule(load));
    if (!(root instanceof WriteRel write && write.getInput() instanceof GateRel)) {
      throw new IllegalStateException("an INSERT was planned without its gate");
    }
    return new Insert(write, write.load(), read, counts);
  }

  private Rule compile(Schema.Check check, LoadIdentity identity, Contract contract) {
    try {
      QueryPlanner planner = new QueryPlanner(catalog, false);
      return new CheckRule(
          check.name(),
          check.severity().orElse(contract.severity()),
          CheckCompiler.compile(
              planner.predicate(CommandParser.expression(check.expression()), contract.checked())));
    } catch (FloeException e) {
      throw e.after(
          "The check %s of the entity %s cannot be run over the columns that are fed or declared, which are %s"
              .formatted(
                  check.name(),
                  identity.name(),
                  String.join(", ", Lists.transform(contract.checked(), Column::name))));
    }
  }

  /** A token or a batch-scoped value of the session is meant for the accepted rows. */
  private LoadPlan.RejectTable planRejects(Sink.Table sink) {
    try {
      InsertTarget target = InsertTarget.find(sink.sqlName(), catalog, cancellation);
      LoadIdentity identity =
          new LoadIdentity(Optional.empty(), target.label(), WriteMode.APPEND, sink.options());
      TargetColumns columns = new TargetColumns(target, identity);
      List<String> names = columns.listed(Lists.transform(RejectRows.COLUMNS, Column::name));
      Contract contract =
          Contract.bind(
              Severity.ABORT,
              EntityRules.NONE,
              WriteMode.APPEND,
              columns.mappings(
                  ColumnMatch.byPosition(columns, names, names.size()).inputs(RejectRows.COLUMNS)));
      Options settings =
          target
              .server()
              .config()
              .settings()
              .withoutBatchValues()
              .overriddenBy(sink.options())
              .overriddenBy(options.withoutBatchValues());
      return new LoadPlan.RejectTable(
          target.label(), contract, strategy(target, contract, MergeOptions.DEFAULT, settings));
    } catch (FloeException e) {
      throw e.after(
          "The table of sink.rejected cannot be written; it needs the columns of floe.rejected");
    }
  }

  private PublishStrategy strategy(
      InsertTarget target, Contract contract, MergeOptions merge, Options all) {
    target.server().settings().check(all.clickHouseSettings(), cancellation);
    return PublishStrategy.choose(
        new WriteRequest(
            target.server(),
            target.table(),
            contract.written(),
            contract.mode(),
            contract.schema().primaryKey(),
            merge,
            all.clickHouseSettings()),
        all.publish(),
        cancellation);
  }
}
