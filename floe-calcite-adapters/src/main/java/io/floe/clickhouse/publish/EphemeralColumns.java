package io.floe.clickhouse.publish;

import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.WriteMode;

/** An EPHEMERAL column exists only while its batch is inserted, so nothing later can read it. */
final class EphemeralColumns {
  /** Others pass their rows on to a table whose own expressions would not see the value. */
  private static final String STORING_ENGINES = ".*MergeTree|Memory|.*Log|Null";

  private EphemeralColumns() {}

  static void check(WriteRequest request) {
    String engine = request.target().engine().name();
    for (String column : request.target().ephemeral()) {
      if (!request.columnNames().contains(column)) {
        continue;
      }
      String refusal = "cannot be fed its EPHEMERAL column " + column;
      String remedy = "Leave it out, and feed the columns that are computed from it";
      if (!engine.matches(STORING_ENGINES)) {
        throw request.unfit(
            refusal + ", since a " + engine + " table would not pass it on", remedy);
      }
      if (request.mode() == WriteMode.MERGE_SCD2 || !request.merge().ignored().isEmpty()) {
        throw request.unfit(
            refusal
                + " in merge_scd2 or with ignore_columns, which compute the rows again without it",
            remedy);
      }
    }
  }
}
