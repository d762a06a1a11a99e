package io.floe.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.clickhouse.schema.SchemaChange;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.Entity;
import io.floe.config.MergeOptions;
import io.floe.config.Sink;
import io.floe.config.WriteMode;
import io.floe.config.option.Options;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.DateRangeRule;
import io.floe.gate.rule.Rule;
import io.floe.ledger.RejectRows;
import io.floe.load.plan.IncrementalStart;
import io.floe.load.plan.LoadIdentity;
import io.floe.load.plan.LoadPlan;
import io.floe.load.plan.Provenance;
import io.floe.mirror.MirroredTable;
import io.floe.sql.plan.RewriteRule;
import io.floe.sql.provenance.ProvenanceFinder;
import io.floe.sql.relation.QueryPlan;
import io.floe.type.Column;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;

/**
 * The planner rule that binds an INSERT to its contract and its publication. It rewrites the INSERT
 * to write(gate(input)), and the load plan in that result is the one that runs.
 *
 * @param source the whole one, narrowed to the columns that the match reads
 */
record GateRule(
    InsertPlanner planner,
    TargetColumns columns,
    InsertSource whole,
    InsertSource source,
    ColumnMatch match,
    LoadPlan.Purpose purpose) {
  Insert apply() {
    ParameterSetCounts counts = new ParameterSetCounts(source.sets());
    QueryPlan rows = source.plan(counts);
    RelOptRule rule =
        new RewriteRule<>(
            "GateRule",
            TableModify.class,
            RelNode.class,
            (insert, input) -> Optional.of(bind(input, rows, counts)));
    if (!(source.planner().insert(columns.label(), source.root(), rule)
        instanceof WriteRel write)) {
      throw new IllegalStateException("an INSERT was planned without its gate");
    }
    return new Insert(write, counts);
  }

  private WriteRel bind(RelNode input, QueryPlan all, ParameterSetCounts counts) {
    LoadIdentity identity = columns.identity();
    DateRangeRule dates = new DateRangeRule(columns.shape().widenableDates());
    Contract contract = contract(all.columns(), dates);
    Options settings = columns.target().settings().overriddenBy(identity.options());
    boolean isLoad = purpose != LoadPlan.Purpose.VERIFY;
    WriteRequest request =
        request(
            columns.target(),
            contract,
            columns.merge(purpose, match.positions().keySet()),
            settings);
    PublishStrategy strategy =
        !isLoad
            ? PublishStrategy.none(request)
            : planner.session().stagesInTasks()
                ? PublishStrategy.forTasks(request, settings, planner.cancellation())
                : PublishStrategy.choose(request, settings, planner.cancellation());
    Optional<ColumnMapping> watermark =
        identity
            .entity()
            .flatMap(Entity::watermark)
            .filter(any -> isLoad && purpose != LoadPlan.Purpose.INSERT)
            .map(mark -> columns.watermark(mark, contract.mappings()));
    boolean varies =
        planner.catalog().readsVaryingQuery()
            || identity.entity().flatMap(Entity::query).filter(Entity.Query::varies).isPresent();
    if (varies && request.merge().deletes().areApplied()) {
      throw new FloeException(
          ErrorCode.CONFIG_INVALID,
          "The entity "
              + identity.name()
              + " has on_missing, but reads a query of src that holds a ${} variable, so the rows that it leaves out would count as missing",
          "Have it read all its rows, or remove on_missing");
    }
    SourceRows rows =
        new SourceRows(
            source,
            all,
            contract.mappingsOf(contract.schema().primaryKey()),
            watermark,
            planner.options().pushdown(),
            varies,
            identity.entity().flatMap(planner.mirrored()::tableOf).flatMap(MirroredTable::snapshot),
            counts);
    SchemaChange change = columns.shape().change();
    boolean readsAll =
        change.outdatesRows()
            || (identity.options().fullRefresh() && purpose == LoadPlan.Purpose.RUN);
    LoadPlan load =
        new LoadPlan(
            identity,
            purpose,
            rows,
            contract,
            strategy,
            match.mismatch(),
            change,
            dates,
            identity.rejectTable().filter(any -> isLoad).map(this::planRejects),
            watermark.map(
                column ->
                    new IncrementalStart(
                        identity.entity().orElseThrow(),
                        column,
                        request,
                        purpose,
                        readsAll,
                        planner.session().ledger(planner.cancellation()),
                        planner.cancellation())),
            isLoad && planner.session().config().lineage().isPresent()
                ? provenance()
                : Provenance.NONE);
    load.checkSeesWholeTarget();
    return new WriteRel(new GateRel(input, load), load, rows);
  }

  /** Lineage never fails a load. */
  private Provenance provenance() {
    try {
      ProvenanceFinder finder = new ProvenanceFinder(planner.catalog(), whole.root());
      // A source may name a query's column after the literal that it holds.
      return new Provenance(
          finder.inputs(),
          Map.copyOf(
              Maps.transformEntries(
                  match.positions(),
                  (column, position) ->
                      finder.fieldsOf(requireNonNull(position)).stream()
                          .filter(
                              field ->
                                  !field.dataset().isQuery()
                                      || field
                                          .name()
                                          .equalsIgnoreCase(
                                              match.sources().getOrDefault(column, column)))
                          .toList())));
    } catch (RuntimeException e) {
      planner.cancellation().check();
      planner
          .catalog()
          .execution()
          .warn(
              ErrorCode.LINEAGE_LOST.warning(
                  "The lineage of "
                      + columns.label()
                      + " is sent without its sources, which could not be traced."));
      return Provenance.NONE;
    }
  }

  private Contract contract(List<Column> read, Rule dates) {
    Map<String, ColumnMapping.Input> inputs = new LinkedHashMap<>(match.inputs(read));
    inputs.replaceAll(
        (name, input) ->
            new ColumnMapping.Input(
                input.index(),
                columns.keepsDatesAsMidnight(name, input.column())
                    ? input.column().in(ZoneOffset.UTC)
                    : source.inItsZone(
                        input.column(), input.index(), columns.takesTimestamps(name)),
                input.source(),
                withheld(name, input.index())));
    return new NamedRules(
            planner, columns, columns.contract(columns.identity().options().severity(), inputs))
        .bind(purpose, dates);
  }

  /**
   * A value that the entity masks may reach another column by a mistake in the order of the
   * columns.
   */
  private ColumnMapping.Withheld withheld(String column, int index) {
    List<String> masked = columns.maskedSources();
    if (masked.isEmpty()) {
      return ColumnMapping.Withheld.NEVER;
    }
    List<String> origins =
        Stream.concat(Stream.of(source.names().get(index)), source.originsOf(index)).toList();
    if (origins.stream().anyMatch(name -> masked.stream().anyMatch(name::equalsIgnoreCase))) {
      return ColumnMapping.Withheld.ALWAYS;
    }
    return match.sources().containsKey(column)
            || origins.stream().anyMatch(column::equalsIgnoreCase)
        ? ColumnMapping.Withheld.NEVER
        : ColumnMapping.Withheld.IF_INVALID;
  }

  /** A token or a batch-scoped value of the session is meant for the accepted rows. */
  private LoadPlan.RejectTable planRejects(Sink.Table sink) {
    try {
      InsertTarget target = planner.find(sink).existing();
      LoadIdentity identity =
          new LoadIdentity(Optional.empty(), target.label(), WriteMode.APPEND, sink.options());
      TargetColumns rejects = new TargetColumns(TargetShape.asItIs(target, identity), identity);
      List<String> names = rejects.listed(Lists.transform(RejectRows.COLUMNS, Column::name));
      ColumnMatch all = ColumnMatch.byPosition(rejects, names, names.size());
      Contract contract = rejects.contract(Severity.ABORT, all.inputs(RejectRows.COLUMNS));
      Options settings =
          target
              .settings()
              .withoutBatchValues()
              .overriddenBy(sink.options())
              .overriddenBy(planner.options().withoutBatchValues());
      return new LoadPlan.RejectTable(
          target.label(),
          contract,
          PublishStrategy.choose(
              request(target, contract, MergeOptions.DEFAULT, settings),
              settings,
              planner.cancellation()));
    } catch (FloeException e) {
      throw e.after(
          "The table of sink.rejected cannot be written; it needs the columns of floe.rejected");
    }
  }

  private WriteRequest request(
      InsertTarget target, Contract contract, MergeOptions merge, Options all) {
    target.server().settings().check(all.clickHouseSettings(), planner.cancellation());
    return new WriteRequest(
        target.server(),
        target.table(),
        contract.written(),
        contract.mode(),
        contract.schema().primaryKey(),
        merge,
        all.clickHouseSettings());
  }
}
