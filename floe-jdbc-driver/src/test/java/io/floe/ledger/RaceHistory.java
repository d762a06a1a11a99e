package io.floe.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Holds what the clients were told, and what the ledger says, to what ClickHouse did.
 *
 * @param answers by run id
 */
record RaceHistory(Scene scene, Race race, String trial, Map<String, String> answers) {
  private static final int ROWS = Race.SHARED_IDS + Race.OWN_IDS;

  private record Recorded(String status, String state, long accepted) {}

  /** Once all is recovered. Returns the recorded state of each run. */
  Map<String, String> check(Client floe) throws Exception {
    Map<String, Recorded> records = new TreeMap<>();
    for (String row :
        floe.rows(
            "SELECT run_id, status, target_state, accepted_total FROM floe.runs WHERE run_id IN ('"
                + String.join("', '", answers.keySet())
                + "')")) {
      List<String> values = Splitter.on('|').splitToList(row);
      assertThat(
              records.put(
                  values.get(0),
                  new Recorded(values.get(1), values.get(2), Long.parseLong(values.get(3)))))
          .isNull();
    }
    ListMultimap<String, Long> ids = ArrayListMultimap.create();
    scene
        .clickHouseRows("SELECT tag, id FROM $db." + race)
        .forEach(
            row ->
                ids.put(
                    row.substring(0, row.indexOf('|')),
                    Long.valueOf(row.substring(row.indexOf('|') + 1))));
    List<String> swapped = race == Race.OVERWRITE || race == Race.MERGE ? swaps() : List.of();

    assertThat(ids.values()).as("no row is doubled").doesNotHaveDuplicates();
    Map<String, String> states = new TreeMap<>();
    answers.forEach(
        (run, answer) -> {
          Recorded record = records.getOrDefault(run, new Recorded("failed", "untouched", 0));
          checkRun(run, answer, record, ids.get(run), swapped.contains(run));
          states.put(run, record.state);
        });
    checkTable(ids, swapped, states);
    return states;
  }

  private void checkRun(
      String run, String answer, Recorded record, List<Long> ids, boolean hasSwapped) {
    boolean hasChanged = hasSwapped || !ids.isEmpty();
    boolean isWhole =
        race == Race.OVERWRITE
            ? hasSwapped
            : ids.stream().filter(id -> id > Race.SHARED_IDS).count() == Race.OWN_IDS;
    assertThat(record.status).isNotEqualTo("running");
    switch (record.state) {
      case "published" -> assertThat(isWhole).as("%s is recorded as published", run).isTrue();
      case "untouched" -> assertThat(hasChanged).as("%s is recorded as untouched", run).isFalse();
      case "partial" ->
          assertThat(race == Race.LOAD_KEY_DIRECT && hasChanged && !isWhole)
              .as("%s is recorded as partial", run)
              .isTrue();
      default ->
          assertThat(race == Race.LOAD_KEY_DIRECT || isWhole || !hasChanged)
              .as("%s is all or nothing", run)
              .isTrue();
    }
    if (record.state.equals("published") && race != Race.OVERWRITE && race != Race.MERGE) {
      assertThat(ids).hasSize((int) record.accepted);
    }
    if (answer.startsWith("ok ") && !answer.equals("ok 0")) {
      assertThat(isWhole).as("%s was told that it is published", run).isTrue();
    } else if (answer.equals("ok 0") || answer.contains("state is untouched")) {
      assertThat(hasChanged).as("%s was told that it changed nothing", run).isFalse();
    }
    assertThat(answer)
        .matches("ok \\d+|" + RacingClient.KILLED + "|FLOE-(3005|4003|4005|4007|4015): .*");
  }

  private void checkTable(
      ListMultimap<String, Long> ids, List<String> swapped, Map<String, String> states)
      throws IOException {
    assertThat(swapped).as("no run swaps twice").doesNotHaveDuplicates();
    if (race == Race.OVERWRITE) {
      assertThat(ids.keySet()).containsExactly(Iterables.getLast(swapped, "before"));
      assertThat(ids.size()).isEqualTo(swapped.isEmpty() ? 1 : ROWS);
      return;
    }
    assertThat(ids.get("before")).containsExactly(0L);
    if (ids.size() > 1 && race != Race.LOAD_KEY_DIRECT) {
      assertThat(ids.values()).as("no row is lost").contains(1L, 2L, 3L);
    }
    if (race.hasALoadKey()) {
      assertThat(ids.keySet()).as("the key is published once").hasSizeLessThanOrEqualTo(2);
      assertThat(!answers.containsValue("ok 0") || ids.size() == 1 + ROWS)
          .as("a run is skipped only for a published key")
          .isTrue();
    }
    if (race == Race.MERGE && !swapped.isEmpty()) {
      assertThat(ids.get(Iterables.getLast(swapped))).as("the last merge wins").hasSize(ROWS);
    }
    if (race == Race.KEYED_APPEND_WITH_A_VIEW && !states.containsValue("unknown")) {
      assertThat(scene.clickHouseRows("SELECT * FROM $db.copy"))
          .isEqualTo(scene.clickHouseRows("SELECT * FROM $db." + race));
    }
  }

  /** The runs whose swaps ClickHouse has logged, in their order. */
  private List<String> swaps() throws IOException {
    scene.clickHouse("SYSTEM FLUSH LOGS");
    return scene
        .clickHouse(
            """
        SELECT substring(query_id, 6, length(query_id) - 42) FROM system.query_log
        WHERE event_time > now() - 300 AND startsWith(query_id, 'floe-%s-') AND type = 'QueryFinish' AND query LIKE 'EXCHANGE%%$db%%' ORDER BY event_time_microseconds"""
                .formatted(trial))
        .lines()
        .toList();
  }
}
