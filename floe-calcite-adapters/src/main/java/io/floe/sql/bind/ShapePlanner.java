package io.floe.sql.bind;

import static java.util.stream.Collectors.toSet;

import io.floe.clickhouse.schema.NewTable;
import io.floe.clickhouse.schema.SchemaChange;
import io.floe.clickhouse.schema.TableMark;
import io.floe.clickhouse.schema.ValueKind;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.config.Entity;
import io.floe.config.EntityRules;
import io.floe.config.MergeOptions;
import io.floe.config.NameStyle;
import io.floe.config.OutOfRange;
import io.floe.config.Schema;
import io.floe.config.WriteMode;
import io.floe.config.option.Severity;
import io.floe.config.sync.Evolution;
import io.floe.config.sync.TableDesign;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.load.plan.LoadIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans the table that a load creates, or the columns that it adds and widens. */
final class ShapePlanner {
  private static final String TIMESTAMP = "DateTime64(6, 'UTC')";

  private final InsertTarget target;
  private final TargetTable table;
  private final LoadIdentity identity;
  private final EntityRules rules;
  private final MergeOptions merge;
  private final Evolution mode;
  private final List<QueryColumns.Needed> needed;
  private final Set<String> wideDates;

  /**
   * @param wideDates as {@link io.floe.load.plan.Binder#bind} takes them
   */
  ShapePlanner(
      InsertTarget target, LoadIdentity identity, List<WantedColumn> query, Set<String> wideDates) {
    this.target = target;
    this.table = target.table();
    this.identity = identity;
    this.rules = identity.entity().map(Entity::rules).orElse(EntityRules.NONE);
    this.merge =
        identity.entity().map(entity -> entity.sink().merge()).orElse(MergeOptions.DEFAULT);
    this.mode = identity.entity().map(Entity::evolution).orElse(Evolution.STRICT);
    this.wideDates = wideDates;
    List<QueryColumns.Needed> all = new QueryColumns(rules.schema(), query).all();
    Set<String> names = all.stream().map(one -> one.column().name()).collect(toSet());
    this.needed =
        all.stream()
            .map(
                one ->
                    new QueryColumns.Needed(
                        one.column().named(nameInTarget(one.column().name(), names)),
                        one.declared(),
                        one.isFed()))
            .toList();
  }

  /**
   * The flag says whether the load reads rows, and so can find a date that needs a wider column.
   */
  TargetShape plan(boolean watchesDates) {
    checkMasksAreFed();
    List<String> lost = lost();
    List<WantedColumn> wanted = new ArrayList<>();
    needed.stream()
        .filter(one -> !one.isDropped() && !lost.contains(one.column().name()))
        .forEach(one -> wanted.add(wanted(one)));
    for (String name : merge.ownColumns(identity.mode())) {
      if (wanted.stream().anyMatch(column -> column.name().equals(name))) {
        throw new FloeException(
            ErrorCode.COLUMN_MISMATCH,
            "The query has the column " + name + ", which the load fills by itself",
            "Rename it, or leave it out");
      }
      if (table.isNew() || (name.equals(MergeOptions.DELETED_AT) && table.field(name).isEmpty())) {
        wanted.add(
            WantedColumn.own(
                name,
                name.equals(merge.currentFlag()) ? "Bool" : TIMESTAMP,
                !name.equals(merge.currentFlag()) && !name.equals(merge.validFrom())));
      }
    }
    SchemaChange change =
        table.isNew() ? SchemaChange.CREATION : SchemaChange.of(table, mode, wanted, lost);
    TargetTable planned = table.isNew() ? created(wanted) : change.applyTo(table);
    return new TargetShape(
        target.with(planned),
        without(lost),
        change,
        watchesDates ? widenableDates(planned) : Set.of());
  }

  private WantedColumn wanted(QueryColumns.Needed one) {
    WantedColumn column = one.column();
    boolean isRequired =
        one.declared()
            .filter(
                entry -> !entry.nullable() || rules.schema().primaryKey().contains(entry.name()))
            .isPresent();
    // These rules make a NULL of a value that its source requires.
    boolean mayGetNull =
        rules.coerces()
            || identity.options().severity() == Severity.WARN
            || (!rules.nullValues().isEmpty() && column.kinds().contains(ValueKind.TEXT))
            || (rules.outOfRange() == OutOfRange.SET_NULL
                && column.kinds().contains(ValueKind.TIME));
    return column.as(
        wideDates.contains(column.name()) ? "DateTime64(0, 'UTC')" : column.type(),
        column.nullable() || (mayGetNull && !isRequired && table.isNew()));
  }

  private TargetTable created(List<WantedColumn> columns) {
    List<String> order = new ArrayList<>();
    for (String part : rules.schema().primaryKey()) {
      needed.stream()
          .filter(one -> one.declared().filter(entry -> entry.name().equals(part)).isPresent())
          .forEach(one -> order.add(one.column().name()));
    }
    if (identity.mode() == WriteMode.MERGE_SCD2) {
      order.add(merge.validFrom());
    }
    return NewTable.of(
        table,
        columns,
        order,
        identity.entity().flatMap(entity -> entity.sink().create()).orElse(TableDesign.DEFAULT),
        TableMark.of(
            identity.name(),
            needed.stream()
                .filter(QueryColumns.Needed::isDropped)
                .map(one -> one.column().name())
                .toList()));
  }

  /** As BY NAME would match them. A column that another has by its exact name is not taken. */
  private String nameInTarget(String name, Set<String> all) {
    NameStyle style = rules.schema().matching().style();
    return table.field(name).isPresent()
        ? name
        : table
            .namesOf(
                field ->
                    !all.contains(field.name()) && style.apply(field.name()).equalsIgnoreCase(name))
            .stream()
            .findFirst()
            .orElse(name);
  }

  /**
   * A column that the entity drops is not among them, so that its earlier values do not stay. Nor
   * is one that is computed from others.
   */
  private List<String> lost() {
    Set<String> known =
        needed.stream()
            .filter(QueryColumns.Needed::isFed)
            .map(one -> one.column().name())
            .collect(toSet());
    List<String> own =
        Stream.concat(merge.history().stream(), Stream.of(MergeOptions.DELETED_AT)).toList();
    return table.namesOf(
        field ->
            field.isWritable()
                && SqlToken.namesIn(field.expression()).stream()
                    .noneMatch(name -> table.field(name).isPresent())
                && !known.contains(field.name())
                && own.stream().noneMatch(field.name()::equalsIgnoreCase));
  }

  /**
   * A declared column that is lost is no longer fed with NULL, unless a rule of the entity needs
   * it.
   */
  private EntityRules without(List<String> lost) {
    Schema schema = rules.schema();
    List<Schema.Declared> gone =
        needed.stream()
            .filter(one -> lost.contains(one.column().name()))
            .flatMap(one -> one.declared().stream())
            .filter(
                entry ->
                    entry.nullable()
                        && !schema.matching().refusesMissing()
                        && schema.keys().stream().noneMatch(key -> key.contains(entry.name())))
            .toList();
    return rules.with(
        schema.with(schema.columns().stream().filter(entry -> !gone.contains(entry)).toList()));
  }

  /** If such a column was renamed, its values would be added unmasked under the new name. */
  private void checkMasksAreFed() {
    List<String> leftOut =
        identity
            .entity()
            .flatMap(Entity::mirrored)
            .map(Entity.MirrorTable::masksLeftOut)
            .orElse(List.of());
    Optional<String> unfed =
        Stream.concat(
                needed.stream()
                    .filter(one -> one.isMasked() && !one.isFed())
                    .map(one -> one.column().name()),
                leftOut.stream()
                    .filter(
                        name ->
                            TableMark.drops(table, name)
                                || table.columns().stream()
                                    .anyMatch(field -> field.name().equalsIgnoreCase(name))))
            .findFirst();
    if (unfed.isPresent()) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "The source of %s no longer has the column %s, which is under pii, and its values may now be in another"
              .formatted(identity.name(), unfed.get()),
          "If it was renamed, put the new name under pii. Then take the old one out of pii, or out of the target's columns and comment");
    }
  }

  /**
   * Only in a table whose types are the driver's own choice, and where the entity does not say what
   * becomes of such dates.
   */
  private Set<String> widenableDates(TargetTable planned) {
    if (!planned.types().wideTimestamps()
        || planned.topology().feedsViews()
        || planned.kind() != Topology.Kind.SINGLE
        || TableMark.entityOf(planned).isEmpty()
        || rules.outOfRange() == OutOfRange.SET_NULL) {
      return Set.of();
    }
    boolean widens = mode == Evolution.WIDEN;
    return needed.stream()
        .filter(
            one ->
                !one.isMasked()
                    && one.column().type().equals("Date32")
                    && one.declared().flatMap(entry -> entry.format().outOfRange()).isEmpty())
        .map(one -> one.column().name())
        .filter(
            name ->
                (widens || table.field(name).isEmpty())
                    && planned
                        .field(name)
                        .filter(field -> field.type().contains("Date32"))
                        .isPresent())
        .collect(toSet());
  }
}
