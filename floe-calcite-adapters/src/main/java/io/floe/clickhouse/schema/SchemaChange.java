package io.floe.clickhouse.schema;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TargetTable;
import io.floe.config.MergeOptions;
import io.floe.config.option.Keywords;
import io.floe.config.sync.Evolution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How a target's columns differ from those that its query calls for.
 *
 * @param lost the columns that the source no longer has
 * @param incompatible those whose kind has changed, each with the type that its values now have
 */
public record SchemaChange(
    boolean creates,
    List<TargetTable.Field> added,
    List<Retyped> widened,
    List<String> lost,
    List<Retyped> incompatible) {
  public static final SchemaChange NONE =
      new SchemaChange(false, List.of(), List.of(), List.of(), List.of());

  public static final SchemaChange CREATION =
      new SchemaChange(true, List.of(), List.of(), List.of(), List.of());

  /** A column, its type in the target, and another. */
  public record Retyped(String column, String from, String to) {}

  /** Takes all the columns that the load writes, under the target's names for those that it has. */
  public static SchemaChange of(
      TargetTable table, Evolution mode, List<WantedColumn> wanted, List<String> lost) {
    List<TargetTable.Field> added = new ArrayList<>();
    List<Retyped> widened = new ArrayList<>();
    List<Retyped> incompatible = new ArrayList<>();
    Set<String> inClause = SqlToken.namesIn(table.engine().clause());
    for (WantedColumn column : wanted) {
      TargetTable.Field field = table.field(column.name()).orElse(null);
      if (field == null) {
        added.add(column.as(column.type(), true).field(false, false));
      } else if (!column.kinds().isEmpty()
          && Collections.disjoint(column.kinds(), ValueKind.heldBy(table, field))) {
        incompatible.add(
            new Retyped(field.name(), field.type(), Keywords.of(column.kinds().get(0))));
      } else if (mode == Evolution.WIDEN && field.isWritable()) {
        String type =
            Widening.of(field.type(), column.type(), TableMark.entityOf(table).isPresent());
        type =
            column.nullable() && !inClause.contains(field.name()) ? Widening.nullable(type) : type;
        if (!type.equals(field.type())) {
          widened.add(new Retyped(field.name(), field.type(), type));
        }
      }
    }
    return new SchemaChange(
        false, List.copyOf(added), List.copyOf(widened), lost, List.copyOf(incompatible));
  }

  /** Whether an existing table gets other columns. */
  public boolean alters() {
    return !added.isEmpty() || !widened.isEmpty();
  }

  /**
   * Whether rows that the target has are outdated: they lack a column, or hold a date where the
   * source now has a time.
   */
  public boolean outdatesRows() {
    return added.stream().anyMatch(field -> !field.name().equals(MergeOptions.DELETED_AT))
        || widened.stream()
            .anyMatch(
                column -> !column.from.contains("DateTime") && column.to.contains("DateTime"));
  }

  /** The table with the added and the widened columns. */
  public TargetTable applyTo(TargetTable table) {
    if (!alters()) {
      return table;
    }
    List<String> elements = new ArrayList<>(SqlToken.arguments(table.definition()));
    List<TargetTable.Field> fields = new ArrayList<>(table.columns());
    for (Retyped column : widened) {
      int place = Iterables.indexOf(fields, field -> field.name().equals(column.column));
      TargetTable.Field field = fields.get(place);
      fields.set(
          place,
          new TargetTable.Field(
              field.name(),
              column.to,
              field.kind(),
              field.inSortingKey(),
              field.inPartitionKey(),
              field.expression(),
              field.comment()));
      String element = elements.get(place);
      int type = element.indexOf(column.from, SqlToken.of(element).get(0).end());
      elements.set(
          place,
          element.substring(0, type) + column.to + element.substring(type + column.from.length()));
    }
    elements.addAll(fields.size(), Lists.transform(added, NewTable::element));
    fields.addAll(added);
    int end =
        SqlToken.of(table.definition()).stream()
            .filter(token -> token.isOutermost(")"))
            .findFirst()
            .orElseThrow()
            .start();
    return new TargetTable(
        table.name(),
        table.uuid(),
        table.databaseUuid(),
        table.engine(),
        table.topology(),
        List.copyOf(fields),
        table.partitionKey(),
        "CREATE TABLE "
            + table.name().sql()
            + " ("
            + String.join(", ", elements)
            + table.definition().substring(end),
        table.comment(),
        table.types(),
        Optional.of(new TargetTable.Change(Optional.of(table))));
  }

  /** The statement by which a user would give a changed table its columns. */
  public static String statementFor(TargetTable changed) {
    if (changed.isNew()) {
      return changed.definition();
    }
    TargetTable before = changed.current().orElseThrow();
    return changed.columns().stream()
        .filter(field -> !before.columns().contains(field))
        .map(
            field ->
                "%s COLUMN %s %s"
                    .formatted(
                        before.field(field.name()).isEmpty() ? "ADD" : "MODIFY",
                        Sql.name(field.name()),
                        field.type()))
        .collect(joining(", ", "ALTER TABLE " + changed.name().sql() + " ", ""));
  }

  /**
   * What is done to that table, such as {@code adds tier Nullable(String), widens id from Int32 to
   * Int64}.
   */
  public String describe(TargetTable changed) {
    if (creates) {
      return changed.columns().stream()
          .map(field -> field.name() + " " + field.type())
          .collect(joining(", ", "creates it with ", ""));
    }
    return Stream.concat(
            added.stream().map(field -> "adds " + field.name() + " " + field.type()),
            widened.stream()
                .map(
                    column ->
                        "widens %s from %s to %s".formatted(column.column, column.from, column.to)))
        .collect(joining(", "));
  }

  public String describeLost(String target) {
    return "The source no longer has %s. In %s, a row that is matched by its key keeps its value there, and any other gets the default."
        .formatted(String.join(", ", lost), target);
  }

  /** Throws if a column's kind has changed. */
  public void checkCompatible(String target) {
    if (!incompatible.isEmpty()) {
      throw new FloeException(
          ErrorCode.INCOMPATIBLE_SCHEMA,
          incompatible.stream()
              .map(
                  column ->
                      "%s is %s in %s, but its source now has the kind %s"
                          .formatted(column.column, column.from, target, column.to))
              .collect(joining(", and ", "The column ", "")),
          "Declare the target's type for it under schema.columns, to have each value cast. Or rename the target's column, and the load adds a new one");
    }
  }
}
