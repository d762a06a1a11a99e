package io.floe.load;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.floe.testing.Nodes;
import java.io.IOException;
import java.util.List;
import java.util.Set;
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
  DIRECT_OVERWRITE("overwrite", "MergeTree ORDER BY id"),
  VIEWS_APPEND("append"),
  VIEWS_OVERWRITE("overwrite"),
  VIEWS_PARTITIONS("overwrite_partitions"),
  VIEWS_SCD1("merge_scd1"),
  SHARDS_APPEND("append"),
  SHARDS_OVERWRITE("overwrite"),
  SHARDS_PARTITIONS("overwrite_partitions"),
  SHARDS_SCD1("merge_scd1"),
  SHARDS_SCD2("merge_scd2"),
  REPLICATED_APPEND("append"),
  REPLICATED_OVERWRITE("overwrite"),
  REPLICATED_SCD1("merge_scd1"),
  /** The target does not exist yet. */
  SYNC_CREATE("merge_scd1"),
  /** The target's key is widened, and its row 1 is deleted. */
  SYNC_WIDEN("merge_scd1", "MergeTree ORDER BY id"),
  /** The target gets a column, and its views the new rows. */
  VIEWS_SYNC_APPEND("append");

  static final String ROWS =
      "(VALUES (2, 'new'), (3, 'c'), (4, NULL), (5, 'e'), (6, 'f'), (7, 'g')) AS t (id, v)";

  private final String mode;
  private final String engine;

  /** The load has rows for each of its partitions but that of the old row 1. */
  WriteCase(String mode) {
    this(mode, "MergeTree PARTITION BY intDiv(id, 2) ORDER BY id");
  }

  WriteCase(String mode, String engine) {
    this.mode = mode;
    this.engine = engine;
  }

  boolean isStaged() {
    return !name().startsWith("DIRECT");
  }

  boolean isSharded() {
    return name().startsWith("SHARDS");
  }

  /** As the proxy describes its tables. */
  boolean isReplicated() {
    return name().startsWith("REPLICATED");
  }

  /** Whether readers can find some of the new rows and not others. */
  boolean hasSeveralSteps() {
    return !isStaged() || isSharded() || isReplicated() || tables().size() > 1;
  }

  String entity(double pause) {
    return """
    env: { vars: { pause: %s } }
    entities:
      - name: events
        source: { format: odbc, odbc: { connection: pg, query: "SELECT * FROM %s WHERE pg_sleep({{pause}}) IS NOT NULL" } }
        sink: { write_mode: %s, accepted: { clickhouse: { connection: ch, table: %s, publish: %s, create: %s }%s } }
        policy: { severity: reject }
        schema: { primary_key: [id], columns: [{ name: id, type: int64 }, { name: v, type: string, nullable: false }], schema_evolution: { mode: %s } }
    """
        .formatted(
            pause,
            this == VIEWS_SYNC_APPEND ? ROWS + ", (SELECT 1 AS added) AS a" : ROWS,
            mode,
            isSharded() ? "spread" : "events",
            isStaged() ? "staged" : "direct",
            this == SYNC_CREATE,
            this == SYNC_WIDEN ? ", merge: { on_missing: delete }" : "",
            name().contains("SYNC") ? "widen" : "strict");
  }

  /** Makes the target anew, with its old content. */
  void reset(Nodes nodes) throws IOException {
    String history =
        isScd2()
            ? ", __floe_is_current Bool DEFAULT true, __floe_valid_from DateTime64(6, 'UTC'), __floe_valid_to Nullable(DateTime64(6, 'UTC'))"
            : "";
    nodes.everywhere("DROP DATABASE $db SYNC;\nCREATE DATABASE $db ENGINE = Atomic");
    if (this == SYNC_CREATE) {
      return;
    }
    nodes.everywhere(
        "CREATE TABLE $db.events (id "
            + (this == SYNC_WIDEN ? "Int32" : "Int64")
            + ", v String"
            + history
            + ") ENGINE = "
            + engine);
    if (tables().contains("copies")) {
      nodes.everywhere(
          "CREATE TABLE $db.copies AS $db.events;\nCREATE MATERIALIZED VIEW $db.copier TO $db.copies AS SELECT * FROM $db.events");
    }
    if (tables().contains("second_hand")) {
      nodes.everywhere(
          "CREATE MATERIALIZED VIEW $db.second_hand ENGINE = MergeTree PARTITION BY v < 'f' ORDER BY id AS SELECT * FROM $db.copies");
    }
    if (isSharded()) {
      nodes.everywhere(
          "CREATE TABLE $db.spread AS $db.events ENGINE = Distributed(shards, $db, events, id)");
    }
    nodes.on(0, "INSERT INTO $db.events (id, v) VALUES (2, 'old')");
    nodes.on(isSharded() ? 1 : 0, "INSERT INTO $db.events (id, v) VALUES (1, 'a')");
  }

  /**
   * What a reader sees: each row with its server and its table, those of the views too. Where the
   * load changes them, also the types of the target's columns.
   */
  List<String> content(Nodes nodes) throws IOException {
    if (name().contains("SYNC")) {
      List<String> shape =
          nodes.rows(
              "SELECT arrayStringConcat(groupArray(type), ',') FROM system.columns WHERE database = '$db' AND table = 'events'");
      return shape.get(0).isEmpty()
          ? List.of()
          : Stream.concat(rows(nodes).stream(), shape.stream()).sorted().toList();
    }
    return rows(nodes);
  }

  private List<String> rows(Nodes nodes) throws IOException {
    String query =
        tables().stream()
            .map(
                table ->
                    "SELECT '%s', id, v%s FROM $db.%1$s%s"
                        .formatted(
                            table,
                            isScd2() ? ", __floe_is_current" : "",
                            this == SCD1_BY_APPEND ? " FINAL" : ""))
            .collect(joining(" UNION ALL "));
    return Streams.mapWithIndex(
            nodes.rows(query).stream(),
            (rows, server) ->
                Splitter.on(' ')
                    .omitEmptyStrings()
                    .splitToStream(rows)
                    .map(row -> server + "|" + row))
        .flatMap(rows -> rows)
        .sorted()
        .toList();
  }

  List<String> newContent() {
    String shape = this == VIEWS_SYNC_APPEND ? "Int64,String,Nullable(Int32)" : "Int64,String";
    return name().contains("SYNC")
        ? Stream.concat(newRows().stream(), Stream.of(shape)).sorted().toList()
        : newRows();
  }

  private List<String> newRows() {
    Stream<String> fresh =
        Stream.of("3|c", "5|e", "6|f", "7|g", mode.equals("append") ? "2|old" : "2|new");
    Stream<String> current =
        mode.equals("overwrite") || name().startsWith("SYNC")
            ? fresh
            : Stream.concat(fresh, Stream.of("1|a"));
    return (isScd2()
            ? Stream.concat(current.map(row -> row + "|true"), Stream.of("2|old|false"))
            : current)
        .flatMap(
            row ->
                tables().stream()
                    .map(table -> (isSharded() ? row.charAt(0) % 2 : 0) + "|" + table + "|" + row))
        .sorted()
        .toList();
  }

  private boolean isScd2() {
    return mode.equals("merge_scd2");
  }

  private List<String> tables() {
    return name().startsWith("VIEWS")
        ? List.of("events", "copies", "second_hand")
        : Set.of(DIRECT_DEDUPLICATED, SHARDS_APPEND, SHARDS_OVERWRITE, REPLICATED_APPEND)
                .contains(this)
            ? List.of("events", "copies")
            : List.of("events");
  }
}
