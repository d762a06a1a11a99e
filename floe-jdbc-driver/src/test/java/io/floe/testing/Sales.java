package io.floe.testing;

/** A table of sales by month, and the views that people put on such a table. */
public final class Sales {
  public static final String COLUMNS = "id Int64, day Date, amount Int64";
  public static final String EVENTS =
      "CREATE TABLE $db.events ("
          + COLUMNS
          + ") ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id";

  /** January has 10, February 50 and March 40. */
  public static final String THREE_MONTHS =
      "VALUES (1, '2024-01-05', 10), (2, '2024-02-05', 20), (3, '2024-02-06', 30), (4, '2024-03-05', 40)";

  private Sales() {}

  /** A view with a table of that name, which sums a table's amounts by month. */
  public static String totals(String name, String partitioning, String source) {
    return """
    CREATE TABLE $db.%1$s (month Date, amount Int64) ENGINE = SummingMergeTree %2$s ORDER BY month;
    CREATE MATERIALIZED VIEW $db.%1$s_view TO $db.%1$s AS
      SELECT toStartOfMonth(day) AS month, sum(amount) AS amount FROM $db.%3$s GROUP BY month;
    """
        .formatted(name, partitioning, source);
  }

  /** The query of such a table, whose rows are a month's number and its sum. */
  public static String byMonth(String table) {
    return "SELECT toMonth(month) AS m, sum(amount) FROM $db." + table + " GROUP BY m";
  }

  /** An entity for ch.events with the key id. */
  public static String keyed(String mode) {
    return Scene.entity(
        "write_mode: " + mode,
        "policy: { severity: reject }, schema: { primary_key: [id], columns: [{ name: id, type: int64 }] }");
  }
}
