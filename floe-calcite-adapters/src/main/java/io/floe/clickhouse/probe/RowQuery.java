package io.floe.clickhouse.probe;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.Execution;
import io.floe.batch.RowSelection;
import io.floe.batch.TargetCells;
import io.floe.clickhouse.client.ArrowIpc;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.client.SentColumns;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.SqlClient;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Packer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.IntVector;

/**
 * The query that computes an expression over a batch's rows as the target would: from the columns
 * that are fed, and the defaults of the others.
 */
public final class RowQuery {
  private static final Column ROW = new Column("_floe_row", ColumnType.signed(32), false);

  /** Those of the user's settings that decide what an expression gives. */
  private static final String CONVERSION_SETTINGS =
      "session_timezone|(cast|date_time|decimal|function|parsedatetime)_.*";

  private final WriteRequest request;
  private final Execution execution;
  private final String expression;

  /** The positions of the fed columns that it needs. */
  private final List<Integer> read = new ArrayList<>();

  /** The value of each column that it needs, by name. */
  private final Map<String, String> values = new LinkedHashMap<>();

  public RowQuery(WriteRequest request, String expression, Execution execution) {
    this.request = request;
    this.execution = execution;
    this.expression = expression;
    defineColumnsOf(expression);
  }

  boolean readsNoRow() {
    return read.isEmpty();
  }

  /** Those of the rows for which it is not true. Absent if it throws for one. */
  Optional<BitSet> failing(Batch batch, BitSet rows) {
    BitSet failing = new BitSet();
    try {
      ask(
              "SELECT _floe_row FROM _floe_rows WHERE NOT ifNull(toBool("
                  + expression
                  + "), false)",
              batch,
              rows)
          .forEach(row -> failing.set(Integer.parseInt(row.get(0))));
      return Optional.of(failing);
    } catch (FloeException e) {
      if (!ClickHouseErrors.isOfAValue(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** The batch's rows by the text of its value. */
  public Map<String, BitSet> rowsByValue(Batch batch) {
    BitSet all = new BitSet();
    all.set(0, batch.rows());
    Map<String, BitSet> groups = new HashMap<>();
    for (List<String> group :
        ask(
            "SELECT "
                + expression
                + " AS _floe_value, arrayStringConcat(groupArray(_floe_row), ' ') FROM _floe_rows GROUP BY _floe_value",
            batch,
            all)) {
      BitSet rows = new BitSet();
      Splitter.on(' ').split(group.get(1)).forEach(row -> rows.set(Integer.parseInt(row)));
      groups.put(group.get(0), rows);
    }
    return groups;
  }

  private List<List<String>> ask(String select, Batch batch, BitSet rows) {
    RowSelection asked = new RowSelection(rows);
    List<Column> sent = new ArrayList<>();
    List<String> structure = new ArrayList<>();
    for (int position : read) {
      Column column = request.columns().get(position);
      sent.add(column.named(sentName(position)));
      structure.add(
          sentName(position)
              + " "
              + SentColumns.type(
                  column, ClickHouseTypes.ofValues(request.target().typeOf(column.name()))));
    }
    sent.add(ROW);
    structure.add(ROW.name() + " Int32");
    Map<String, String> settings =
        new HashMap<>(SentColumns.settings(sent, request.server(), execution.cancellation()));
    settings.putAll(Maps.filterKeys(request.settings(), name -> name.matches(CONVERSION_SETTINGS)));
    String sql =
        "WITH %s %s"
            .formatted(
                Stream.concat(
                        Stream.of("0 AS _floe_none"),
                        values.entrySet().stream()
                            .map(value -> value.getValue() + " AS " + Sql.name(value.getKey())))
                    .collect(joining(", ")),
                select);
    try (BatchBuilder builder = new BatchBuilder()) {
      read.forEach(position -> builder.addRows(batch.vectors().get(position), asked));
      IntVector numbers = builder.add(new IntVector(ROW.name(), execution.allocator()));
      numbers.allocateNew(asked.count() + 1);
      int[] chosen = rows.stream().toArray();
      IntStream.range(0, chosen.length).forEach(place -> numbers.set(place, chosen[place]));
      try (Batch some = builder.finish(asked.count());
          ArrowIpc stream = new ArrowIpc(sent, List.of(some))) {
        return request
            .server()
            .query(
                sql,
                new SqlClient.ExternalTable(
                    "_floe_rows", String.join(", ", structure), stream::writeTo, settings),
                execution.cancellation());
      }
    }
  }

  /** Groups the rows that it cannot tell apart, under the first of each group. */
  ListMultimap<Integer, Integer> rowsByFirstEqual(Batch batch) {
    List<TargetCells> columns =
        read.stream()
            .map(
                position ->
                    new TargetCells(
                        request.columns().get(position).type().stored(),
                        batch.vectors().get(position)))
            .toList();
    Map<ByteBuffer, Integer> firsts = new HashMap<>();
    ListMultimap<Integer, Integer> groups =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    Packer packer = new Packer();
    Cell cell = new Cell();
    for (int row = 0; row < batch.rows(); row++) {
      for (TargetCells column : columns) {
        column.read(row, cell);
        packer.add(cell);
      }
      groups.put(requireNonNullElse(firsts.putIfAbsent(packer.cut(0), row), row), row);
    }
    return groups;
  }

  private void defineColumnsOf(String sql) {
    for (TargetTable.Field field : TableRule.columnsIn(sql, request.target())) {
      int position = request.columnNames().indexOf(field.name());
      String type = ClickHouseTypes.ofValues(field.type());
      String value =
          position >= 0
              ? SentColumns.value(request.columns().get(position), sentName(position), type)
              : field.expression().isEmpty()
                  ? "defaultValueOfTypeName(" + Sql.text(type) + ")"
                  : "CAST(" + field.expression() + ", " + Sql.text(type) + ")";
      if (values.putIfAbsent(field.name(), value) != null) {
        continue;
      }
      if (position >= 0) {
        read.add(position);
      } else {
        defineColumnsOf(field.expression());
      }
    }
  }

  private static String sentName(int position) {
    return "_floe_" + position;
  }
}
