package io.floe.ledger;

import static java.util.stream.Collectors.joining;

import io.floe.testing.Scene;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What several clients load into one table at once. Each row has its run's id as its tag, and each
 * run has ids of its own and ids that all have.
 */
enum Race {
  LOAD_KEY("INTO", ", floe.load_key = '%s'"),
  LOAD_KEY_DIRECT("INTO", ", floe.load_key = '%s', floe.publish = 'direct'"),
  KEYED_APPEND("INTO", ""),
  KEYED_APPEND_WITH_A_VIEW("INTO", ""),
  MERGE("INTO", ""),
  OVERWRITE("OVERWRITE", "");

  static final int SHARED_IDS = 3;
  static final int OWN_IDS = 3;

  static final String ENTITIES =
      "entities:\n"
          + Stream.of(KEYED_APPEND, KEYED_APPEND_WITH_A_VIEW, MERGE)
              .map(
                  race ->
                      """
        - name: %1$s
          sink: { write_mode: %2$s, accepted: { clickhouse: { connection: ch, table: %1$s } } }
          policy: { severity: reject }
          schema: { primary_key: [id], columns: [{ name: id, type: int64 }] }
      """
                          .formatted(race, race == MERGE ? "merge_scd1" : "append"))
              .collect(joining());

  private final String verb;
  private final String settings;

  Race(String verb, String settings) {
    this.verb = verb;
    this.settings = settings;
  }

  boolean hasALoadKey() {
    return !settings.isEmpty();
  }

  /** Leaves its table empty but for the row of id 0. */
  void create(Scene scene) throws IOException {
    scene.clickHouse(
        "CREATE TABLE $db.%s (id Int64, tag String) ENGINE = MergeTree PARTITION BY id %% 2 ORDER BY id"
            .formatted(this));
    if (this == KEYED_APPEND_WITH_A_VIEW) {
      scene.clickHouse(
          "CREATE TABLE $db.copy (id Int64, tag String) ENGINE = MergeTree ORDER BY id");
      scene.clickHouse(
          "CREATE MATERIALIZED VIEW $db.copying TO $db.copy AS SELECT * FROM $db." + this);
    }
    scene.clickHouse("INSERT INTO $db.%s VALUES (0, 'before')".formatted(this));
  }

  /** The run is one of a trial's, counted from 0. */
  String statement(String trial, int run) {
    String id = trial + "-" + run;
    return "INSERT %s ch.%s VALUES %s SETTINGS floe.run_id = '%s', floe.batch_rows = 4%s"
        .formatted(
            verb,
            this,
            IntStream.concat(
                    IntStream.rangeClosed(1, SHARED_IDS),
                    IntStream.range(0, OWN_IDS).map(own -> 100 * (run + 1) + own))
                .mapToObj(row -> "(%s, '%s')".formatted(row, id))
                .collect(joining(", ")),
            id,
            settings.replace("%s", trial));
  }
}
