package io.floe.sql.procedure.draft;

import static java.util.stream.Collectors.toSet;

import io.floe.clickhouse.client.ClickHouseDialect;
import io.floe.source.Dialect;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Writes a draft's CREATE TABLE. */
record DraftDdl(Draft draft) {
  private static final Dialect SQL = new ClickHouseDialect();

  String write() {
    StringBuilder text =
        new StringBuilder(
            "CREATE TABLE "
                + SQL.table(draft.target().database(), draft.target().table())
                + " (\n");
    for (Iterator<DraftColumn> columns = draft.columns().iterator(); columns.hasNext(); ) {
      DraftColumn column = columns.next();
      text.append("  ")
          .append(SQL.identifier(column.name()))
          .append(' ')
          .append(column.type())
          .append(column.remarks().isEmpty() ? "" : " COMMENT " + SQL.text(column.remarks()))
          .append(columns.hasNext() ? "," : "")
          .append(column.note().isEmpty() ? "" : "  -- " + column.note())
          .append('\n');
    }
    return text.append(")\nENGINE = MergeTree\n").append(order()).toString();
  }

  /** ClickHouse sorts by a Nullable column only under a setting. */
  private String order() {
    Set<String> sortable =
        draft.columns().stream()
            .filter(column -> !column.nullable())
            .map(DraftColumn::name)
            .collect(toSet());
    List<String> key =
        draft.key().stream().takeWhile(sortable::contains).map(SQL::identifier).toList();
    return key.isEmpty()
        ? "-- guessed: the source has no key. Order it by the columns that queries filter on\nORDER BY tuple()"
        : "ORDER BY (" + String.join(", ", key) + ")";
  }
}
