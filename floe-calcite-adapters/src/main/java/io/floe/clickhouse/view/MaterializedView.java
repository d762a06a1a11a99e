package io.floe.clickhouse.view;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.SqlToken;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * A materialized view.
 *
 * @param table the one that it writes to
 * @param inner whether that table is the view's own, which ClickHouse made with it
 */
public record MaterializedView(TableName name, TableName table, boolean inner, ViewQuery query) {
  /** Those that the user may see, among the rows of system.tables that the condition picks. */
  static List<MaterializedView> read(
      ClickHouseServer server, String condition, Cancellation cancellation) {
    return server
        .query(
            "SELECT database, name, uuid, create_table_query, as_select FROM system.tables WHERE engine = 'MaterializedView' AND "
                + condition,
            cancellation)
        .stream()
        .map(MaterializedView::of)
        .toList();
  }

  /**
   * Only recent releases have the table in a column of its own, so it is taken from the definition.
   */
  private static MaterializedView of(List<String> row) {
    TableName name = new TableName(row.get(0), row.get(1));
    List<SqlToken> tokens = SqlToken.of(row.get(3));
    Optional<TableName> named =
        IntStream.range(0, tokens.size())
            .takeWhile(
                place ->
                    !tokens.get(place).isOutermost("AS")
                        && !tokens.get(place).isOutermost("ENGINE"))
            .filter(place -> tokens.get(place).isOutermost("TO"))
            .mapToObj(place -> SqlToken.tableAt(tokens, place + 1))
            .flatMap(Optional::stream)
            .findFirst();
    String own =
        row.get(2).equals(new UUID(0, 0).toString())
            ? ".inner." + name.table()
            : ".inner_id." + row.get(2);
    return new MaterializedView(
        name, named.orElse(name.sibling(own)), named.isEmpty(), new ViewQuery(row.get(4)));
  }
}
