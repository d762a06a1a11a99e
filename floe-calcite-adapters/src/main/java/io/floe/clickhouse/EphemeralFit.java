package io.floe.clickhouse;

import io.floe.config.WriteMode;

/** An EPHEMERAL column exists only while its batch is inserted, so nothing later can read it. */
final class EphemeralFit {
  /** Others pass their rows on to a table whose own expressions would not see the value. */
  private static final String STORING_ENGINES = ".*MergeTree|Memory|.*Log|Null";

  private EphemeralFit() {}

  static void check(Delivery delivery) {
    String engine = delivery.target().engine().name();
    for (String column : delivery.target().ephemeral()) {
      if (!delivery.columnNames().contains(column)) {
        continue;
      }
      String refusal = "cannot be fed its EPHEMERAL column " + column;
      String remedy = "Leave it out, and feed the columns that are computed from it";
      if (!engine.matches(STORING_ENGINES)) {
        throw delivery.unfit(
            refusal + ", since a " + engine + " table would not pass it on", remedy);
      }
      if (delivery.mode() == WriteMode.MERGE_SCD2 || !delivery.merge().ignored().isEmpty()) {
        throw delivery.unfit(
            refusal
                + " in merge_scd2 or with ignore_columns, which compute the rows again without it",
            remedy);
      }
    }
  }
}
