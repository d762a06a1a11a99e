package io.floe.clickhouse.publish;

import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.WriteMode;

/**
 * Refuses a load that feeds an EPHEMERAL column where the value would be lost. Such a column exists
 * only while its batch is inserted.
 */
final class EphemeralColumns {

  private EphemeralColumns() {}

  static void check(WriteRequest request) {
    TableEngine engine = request.target().engine();
    for (String column : request.target().ephemeral()) {
      if (!request.columnNames().contains(column)) {
        continue;
      }
      String refusal = "cannot be fed its EPHEMERAL column " + column;
      String remedy = "Leave it out, and feed the columns that are computed from it";
      // The next table's own expressions would not see the value.
      if (!engine.takesRowsItself()) {
        throw request.unfit(
            refusal + ", since a " + engine.name() + " table would not pass it on", remedy);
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
