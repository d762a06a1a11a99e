package io.floe.load;

import io.floe.testing.Scene;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A write mode on a kind of target, for fault trials. Each loads the same six rows in three
 * batches, one row of which is rejected.
 */
enum WriteCase {
  APPEND("append", "MergeTree PARTITION BY id % 2 ORDER BY id"),
  OVERWRITE("overwrite", "MergeTree ORDER BY id"),
  SCD1_BY_APPEND("merge_scd1", "ReplacingMergeTree ORDER BY id"),
  SCD1_BY_REBUILD("merge_scd1", "MergeTree ORDER BY v"),
  SCD2("merge_scd2", "MergeTree ORDER BY id"),
  DIRECT_APPEND("append", "MergeTree ORDER BY id"),
  DIRECT_DEDUPLICATED(
      "append", "MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 100"),
  DIRECT_OVERWRITE("overwrite", "MergeTree ORDER BY id");

  static final String ROWS =
      "(VALUES (2, 'new'), (3, 'c'), (4, NULL), (5, 'e'), (6, 'f'), (7, 'g')) AS t (id, v)";
  static final String LOAD = "CALL floe.run() SETTINGS floe.batch_rows = 2";

  private final String mode;
  private final String engine;

  WriteCase(String mode, String engine) {
    this.mode = mode;
    this.engine = engine;
  }

  boolean isStaged() {
    return !name().startsWith("DIRECT");
  }

  String entity() {
    return """
    entities:
      - name: events
        source: { format: odbc, odbc: { connection: pg, query: "SELECT * FROM %s WHERE pg_sleep(${PAUSE}) IS NOT NULL" } }
        sink: { write_mode: %s, accepted: { clickhouse: { connection: ch, table: events, publish: %s } } }
        policy: { severity: reject }
        schema: { primary_key: [id], columns: [{ name: id, type: int64 }, { name: v, type: string }] }
    """
        .formatted(ROWS, mode, isStaged() ? "staged" : "direct");
  }

  /** Makes the target anew, with its old content. */
  void reset(Scene scene) throws IOException {
    String history =
        this == SCD2
            ? ", __floe_is_current Bool DEFAULT true, __floe_valid_from DateTime64(6, 'UTC'),"
                + " __floe_valid_to Nullable(DateTime64(6, 'UTC'))"
            : "";
    for (String table : List.of("copier", "copies", "events")) {
      scene.clickHouse("DROP TABLE IF EXISTS $db." + table + " SYNC");
    }
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64, v String" + history + ") ENGINE = " + engine);
    if (this == DIRECT_DEDUPLICATED) {
      scene.clickHouse("CREATE TABLE $db.copies AS $db.events");
      scene.clickHouse(
          "CREATE MATERIALIZED VIEW $db.copier TO $db.copies AS SELECT * FROM $db.events");
    }
    scene.clickHouse("INSERT INTO $db.events (id, v) VALUES (1, 'a'), (2, 'old')");
  }

  /** What a reader sees, of the view's table too. */
  List<String> content(Scene scene) throws IOException {
    String query =
        switch (this) {
          case SCD1_BY_APPEND -> "SELECT * FROM $db.events FINAL";
          case SCD2 -> "SELECT id, v, __floe_is_current FROM $db.events";
          case DIRECT_DEDUPLICATED -> "SELECT _table, * FROM merge('$db', '^(events|copies)$')";
          default -> "SELECT * FROM $db.events";
        };
    return scene.clickHouse(query + " ORDER BY ALL").replace('\t', '|').lines().toList();
  }

  List<String> newContent() {
    List<String> fresh = List.of("3|c", "5|e", "6|f", "7|g");
    List<String> rows =
        Stream.concat(
                mode.equals("append")
                    ? Stream.of("1|a", "2|old")
                    : mode.equals("overwrite") ? Stream.of("2|new") : Stream.of("1|a", "2|new"),
                fresh.stream())
            .toList();
    return switch (this) {
      case SCD2 ->
          Stream.concat(rows.stream().map(row -> row + "|true"), Stream.of("2|old|false"))
              .sorted()
              .toList();
      case DIRECT_DEDUPLICATED ->
          Stream.of("copies|", "events|")
              .flatMap(table -> rows.stream().map(table::concat))
              .toList();
      default -> rows;
    };
  }
}
