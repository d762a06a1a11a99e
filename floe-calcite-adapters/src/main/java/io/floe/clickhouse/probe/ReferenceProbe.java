package io.floe.clickhouse.probe;

import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.Replicas;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Asks ClickHouse which of a load's values another table holds, as that table's readers see it.
 *
 * @param key the table's columns
 * @param types those in which the values are sent, which may differ from the table's
 */
public record ReferenceProbe(
    ClickHouseServer server,
    TargetTable table,
    List<String> key,
    List<String> types,
    Execution execution) {
  /** Has a replica fetch the rows that an earlier load has written to another, if the user may. */
  public void catchUp() {
    if (table.kind() == Topology.Kind.REPLICATED) {
      Replicas.catchUpIfAllowed(
          table.name(),
          execution,
          () -> Replicas.caughtUp(server, table.name(), table.kind(), execution.cancellation()));
    }
  }

  /** The rows, counted through all the batches, that stand in the table. None has a NULL. */
  public BitSet findAmong(List<Column> columns, List<Batch> keys) {
    List<String> values = new ArrayList<>();
    List<String> stored = new ArrayList<>();
    List<String> exact = new ArrayList<>(List.of("1"));
    for (int place = 0; place < key.size(); place++) {
      String sent = "key" + place;
      String wanted = ClickHouseTypes.withoutNull(table.typeOf(key.get(place)));
      // Even the lenient cast throws for a label that an Enum lacks.
      boolean isLabel = wanted.startsWith("Enum");
      stored.add((isLabel ? "toString(%s)" : "%s").formatted(Sql.name(key.get(place))));
      if (isLabel || wanted.equals(ClickHouseTypes.withoutNull(types.get(place)))) {
        values.add((isLabel ? "toString(assumeNotNull(%s))" : "assumeNotNull(%s)").formatted(sent));
        continue;
      }
      String cast = castOrNull(sent, wanted);
      values.add("assumeNotNull(" + cast + ")");
      // The cast would cut 7.5 to 7, and a timestamp to its day.
      exact.add(
          columns.get(place).type().isBytes()
              ? "isNotNull(" + cast + ")"
              : "ifNull(%s = %s, 0)"
                  .formatted(
                      castOrNull(cast, ClickHouseTypes.withoutNull(types.get(place))), sent));
    }
    String ours = String.join(", ", values);
    String theirs = String.join(", ", stored);
    // The inner IN lets the table's index skip the parts that cannot hold a key.
    return new SentKeys(server, columns, types, keys, execution)
        .rowsWhere(
            "%s AND (%s) IN (SELECT %s FROM %s WHERE (%3$s) IN (SELECT %2$s FROM _floe_keys))"
                .formatted(String.join(" AND ", exact), ours, theirs, StoredRows.merged(table)));
  }

  private static String castOrNull(String value, String type) {
    return "accurateCastOrNull(%s, %s)".formatted(value, Sql.text(type));
  }
}
