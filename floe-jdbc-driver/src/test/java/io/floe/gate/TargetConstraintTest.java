package io.floe.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A row that ClickHouse itself would refuse is rejected, and the others are loaded. */
class TargetConstraintTest extends SceneTest {
  private static final String ROWS =
      "INSERT INTO ch.events VALUES (1, '1', 0), (2, 'zq', 0), (3, '', 0), (4, '-4', 0), (5, '5', 0), (0, '0', 0), (7, '7', 3), (8, '8', 1), (9, 'zq', 0), (NULL, 'zq', 0)";

  private void createEvents() throws IOException {
    scene.clickHouse(
        "CREATE TABLE $db.events (id UInt32, s String, gone UInt8, n Int32 MATERIALIZED toInt32(s), CONSTRAINT `is, fine` CHECK NOT has([5, 6], id) AND n >= 0)"
            + " ENGINE = ReplacingMergeTree(id, gone) PARTITION BY intDiv(100, id) ORDER BY id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "floe.severity = 'warn', floe.batch_rows = 4",
        "floe.severity = 'reject', floe.publish = 'direct'",
        "floe.severity = 'reject', floe.dry_run = true"
      })
  void eachKindOfRuleRejectsOnlyItsRows(String settings) throws Exception {
    createEvents();
    Client floe = scene.connect();
    assertThat(floe.update(ROWS + " SETTINGS " + settings).count()).isEqualTo(2);
    assertThat(scene.events("id"))
        .isEqualTo(settings.contains("dry_run") ? List.of() : List.of("1", "8"));
    String computed = "the MATERIALIZED expression of n fails";
    String constraint = "the constraint `is, fine` does not hold";
    assertThat(floe.rows("SELECT row_index, JSON_VALUE(errors, '$[0].reason') FROM floe.rejected"))
        .containsExactly(
            "1|" + computed,
            "2|" + computed,
            "3|" + constraint,
            "4|" + constraint,
            "5|the expression of the partition key fails",
            "6|ReplacingMergeTree takes only 0 or 1 there",
            "8|" + computed,
            "9|null");
  }

  @Test
  void underAbortNothingIsLoaded() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int32, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY id");
    Client floe = scene.connect();
    assertThat(floe.error(4001, "INSERT INTO ch.events VALUES (1, 1), (2, -1), (3, 0)"))
        .contains("target_constraint(sign) in 1 row");
    assertThat(floe.error(4001, "INSERT INTO ch.events (id) VALUES (1), (2)"))
        .contains("target_constraint(sign) in 2 rows");
    assertThat(scene.events("id")).isEmpty();
  }

  @Test
  void aCleanStagedLoadAsksNothing() throws Exception {
    createEvents();
    FaultProxy proxy = scene.proxy();
    scene.connect().update("INSERT INTO ch.events VALUES (1, '1', 0)");
    assertThat(proxy.requests())
        .noneMatch(request -> request.contains("_floe_rows"))
        .filteredOn(request -> request.contains("ArrowStream"))
        .hasSize(1);
  }
}
