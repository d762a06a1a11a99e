package io.floe.sql.bind;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.Entity;
import io.floe.config.FloeConfig;
import io.floe.config.Schema;
import io.floe.config.Sink;
import io.floe.config.WriteMode;
import io.floe.config.option.Options;
import io.floe.config.sync.Evolution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.load.plan.LoadIdentity;
import io.floe.load.plan.LoadPlan;
import io.floe.mirror.MirrorTables;
import io.floe.mirror.MirroredTable;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.catalog.SourceNamespace;
import io.floe.sql.parse.Action;
import io.floe.sql.parse.Command;
import io.floe.sql.plan.QueryPlanner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.jspecify.annotations.Nullable;

/**
 * Plans a load: finds its target and its entity, matches the query's columns to the target's, and
 * applies the {@link GateRule}.
 *
 * @param options the session's and the statement's
 * @param mirrored the tables of the entities that a mirror has made
 * @param wideDates as {@link io.floe.load.plan.Binder#bind} takes them
 */
public record InsertPlanner(
    SessionState session,
    Catalog catalog,
    Options options,
    MirrorTables mirrored,
    Set<String> wideDates) {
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
    InsertSides sides =
        InsertSides.find(
            () -> InsertTarget.find(name.names, catalog, cancellation()),
            () ->
                InsertSource.of(
                    command, insert, sets, new QueryPlanner(catalog, options.pushdown())),
            cancellation());
    InsertTarget target = sides.target();
    boolean creates = command.action() == Action.CREATE;
    if (creates && !target.table().isNew()) {
      throw new FloeException(
          ErrorCode.TABLE_EXISTS,
          "The table " + target.label() + " exists already",
          "Load it with INSERT INTO or INSERT OVERWRITE, or choose another name");
    }
    Optional<Entity> entity = new TargetEntities(target, session, catalog).choose(options.entity());
    LoadIdentity identity = identityOf(command.action(), entity, target.label(), options);
    if (!creates && entity.flatMap(known -> known.sink().create()).isEmpty()) {
      target.existing();
    }
    Optional<List<String>> written =
        Optional.ofNullable(insert.getTargetColumnList())
            .map(
                list ->
                    list.stream()
                        .map(node -> String.join(".", ((SqlIdentifier) node).names))
                        .toList());
    InsertSource source = sides.source();
    // An entity that has a query takes its columns from that alone.
    boolean evolves =
        command.byName()
            && written.isEmpty()
            && entity
                .filter(known -> known.query().isEmpty() && known.evolution() != Evolution.STRICT)
                .isPresent();
    TargetColumns columns =
        new TargetColumns(
            target.table().isNew() || evolves
                ? new ShapePlanner(
                        target,
                        identity,
                        named(source.wanted(), written.filter(any -> !command.byName())),
                        wideDates)
                    .plan(true)
                : TargetShape.asItIs(target, identity),
            identity);
    Optional<List<String>> listed = written.map(columns::listed);
    boolean byName = command.byName() || (target.table().isNew() && listed.isEmpty());
    return plan(
        columns,
        source,
        byName
            ? ColumnMatch.byName(columns, listed, source.names())
            : ColumnMatch.byPosition(
                columns, listed.orElseGet(columns::all), source.names().size()),
        LoadPlan.Purpose.INSERT);
  }

  /** The entity's own query, BY NAME, in its write mode. */
  public Insert plan(Entity entity, LoadPlan.Purpose purpose) {
    Optional<MirroredTable> table = mirrored.tableOf(entity);
    Sink.Table sink = entity.sink().accepted();
    InsertSides sides =
        InsertSides.find(
            () -> table.isPresent() ? findExactly(sink) : find(sink),
            () -> sourceOf(entity, table),
            cancellation());
    InsertTarget target = sides.target();
    LoadIdentity identity = LoadIdentity.of(entity, purpose, options);
    if (entity.sink().create().isEmpty()) {
      target.existing();
    }
    new TargetEntities(target, session, catalog).checkOwnedBy(entity);
    InsertSource source = sides.source();
    TargetColumns columns =
        new TargetColumns(
            target.table().isNew() || entity.evolution() != Evolution.STRICT
                ? new ShapePlanner(target, identity, source.wanted(), wideDates)
                    .plan(purpose != LoadPlan.Purpose.VERIFY)
                : TargetShape.asItIs(target, identity),
            identity);
    return plan(
        columns, source, ColumnMatch.byName(columns, Optional.empty(), source.names()), purpose);
  }

  /** Whether the entity has no table yet, and is to create it. */
  public boolean createsTarget(Entity entity) {
    return entity.sink().create().isPresent() && find(entity.sink().accepted()).table().isNew();
  }

  /** An INSERT of no rows into an entity's target, which feeds every column that it can. */
  public Insert rehearse(Entity entity) {
    InsertTarget target = find(entity.sink().accepted());
    LoadIdentity identity = identityOf(Action.INSERT, Optional.of(entity), target.label(), options);
    TargetColumns columns =
        new TargetColumns(TargetShape.asItIs(target.existing(), identity), identity);
    List<String> fed =
        Stream.concat(
                columns.rules().schema().columns().stream().map(Schema.Declared::name),
                columns.all().stream().filter(name -> target.table().known(name).isPresent()))
            .distinct()
            .toList();
    InsertSource source = InsertSource.empty(fed, new QueryPlanner(catalog, false));
    return plan(
        columns, source, ColumnMatch.byPosition(columns, fed, fed.size()), LoadPlan.Purpose.INSERT);
  }

  public Cancellation cancellation() {
    return catalog.execution().cancellation();
  }

  InsertTarget find(Sink.Table sink) {
    return InsertTarget.find(sink.sqlName(), catalog, cancellation());
  }

  private InsertSource sourceOf(Entity entity, Optional<MirroredTable> table) {
    QueryPlanner planner = new QueryPlanner(catalog, options.pushdown());
    return table
        .map(
            found ->
                InsertSource.of(
                    found.name(),
                    catalog.connection(entity.connections().get(0)).relation(found),
                    planner))
        .orElseGet(() -> InsertSource.of(entity, planner));
  }

  /** A mirror's tables may differ in letter case alone, and its database may be yet to come. */
  private InsertTarget findExactly(Sink.Table sink) {
    SourceNamespace connection = catalog.connection(sink.connection());
    String database =
        sink.database()
            .map(name -> connection.sibling(name).map(SourceNamespace::schema).orElse(name))
            .orElseGet(connection::schema);
    return InsertTarget.exact(connection, new TableName(database, sink.table()), cancellation());
  }

  /** Under the names of an INSERT's list, if that has as many. */
  private static List<WantedColumn> named(
      List<WantedColumn> columns, Optional<List<String>> names) {
    return names
        .filter(list -> list.size() == columns.size())
        .map(list -> Streams.zip(columns.stream(), list.stream(), WantedColumn::named).toList())
        .orElse(columns);
  }

  private Insert plan(
      TargetColumns columns, InsertSource whole, ColumnMatch match, LoadPlan.Purpose purpose) {
    LoadIdentity identity = columns.identity();
    // A user's token needs the same batches on any machine, and however the table has grown.
    boolean hasToken =
        WriteRequest.hasToken(
            columns.target().settings().overriddenBy(identity.options()).clickHouseSettings());
    InsertSource source =
        whole
            .narrowed(match.read())
            .splitIfLarge(hasToken ? 1 : options.parallelism(), catalog.execution());
    String rejectTable = identity.rejectTable().map(Sink.Table::table).orElse("rejected");
    if (identity.hasMasks()
        && source.readsRowDataOf(ImmutableSet.of("rejected", "outstanding", rejectTable))) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The entity %s has pii, so its rejected rows are masked already, and loading them would mask them twice"
              .formatted(identity.name()),
          "Correct the rows in the source, and load them from there");
    }
    List<String> extra = match.mismatch().extra();
    List<String> lacking = columns.unfed(match.positions().keySet());
    if (!extra.isEmpty() && !lacking.isEmpty()) {
      catalog
          .execution()
          .warn(
              ErrorCode.COLUMN_UNMATCHED.warning(
                  "The query has %s, which goes nowhere, while %s of %s gets no value. If a column was renamed, give it its target's name with AS, or a source in the entity."
                      .formatted(
                          String.join(", ", extra), String.join(", ", lacking), columns.label())));
    }
    return new GateRule(this, columns, whole, source, match, purpose).apply();
  }
}
