package io.floe.sql.bind;

import com.google.common.collect.ImmutableSet;
import io.floe.batch.Cancellation;
import io.floe.config.Entity;
import io.floe.config.FloeConfig;
import io.floe.config.Schema;
import io.floe.config.Sink;
import io.floe.config.Watermark;
import io.floe.config.WriteMode;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.load.LoadIdentity;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.parse.Action;
import io.floe.sql.parse.Command;
import io.floe.sql.plan.QueryPlanner;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.jspecify.annotations.Nullable;

/**
 * Plans a load: finds its target and its entity, matches the query's columns to the target's, and
 * applies the {@link GateRule}.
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
            command.action(),
            target.entity(session, options.entity(), catalog.execution()),
            target.label(),
            options);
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
    TargetColumns columns =
        new TargetColumns(find(entity.sink().accepted()), LoadIdentity.of(entity, options));
    InsertSource source = InsertSource.of(entity, new QueryPlanner(catalog, options.pushdown()));
    return plan(
        columns,
        source,
        ColumnMatch.byName(columns, Optional.empty(), source.names()),
        entity.watermark());
  }

  /** An INSERT of no rows into an entity's target, which feeds every column that it can. */
  public Insert rehearse(Entity entity) {
    InsertTarget target = find(entity.sink().accepted());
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
        columns, source, ColumnMatch.byPosition(columns, fed, fed.size()), Optional.empty());
  }

  InsertTarget find(Sink.Table sink) {
    return InsertTarget.find(sink.sqlName(), catalog, cancellation);
  }

  private Insert plan(
      TargetColumns columns, InsertSource whole, ColumnMatch match, Optional<Watermark> watermark) {
    InsertSource source = whole.narrowed(match.read());
    LoadIdentity identity = columns.identity();
    String rejectTable = identity.rejectTable().map(Sink.Table::table).orElse("rejected");
    if (identity.hasMasks() && source.readsRowDataOf(ImmutableSet.of("rejected", rejectTable))) {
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
    return new GateRule(this, columns, source, match, watermark).apply();
  }
}
