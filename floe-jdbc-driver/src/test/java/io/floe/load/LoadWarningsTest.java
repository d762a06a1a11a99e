package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What would surprise a user is told, and what is harmless stops no load. */
class LoadWarningsTest extends SceneTest {
  @Test
  void aRenamedColumnIsToldWithBothNames() throws Exception {
    scene.createEvents("id Int32, city Nullable(String), seen Date DEFAULT today()");
    Client floe = scene.connect();
    assertThat(
            floe.update("INSERT INTO ch.events BY NAME SELECT 1 AS id, 'Paris' AS town").warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9014", "town", "city")
        .doesNotContain("seen");
    assertThat(floe.update("INSERT INTO ch.events BY NAME SELECT 1 AS id").warnings()).isEmpty();
    assertThat(
            floe.update("INSERT INTO ch.events BY NAME SELECT 1 AS id, 'Paris' AS city, 2 AS more")
                .warnings())
        .isEmpty();
  }

  @Test
  void aDirectOverwriteTellsOfItsViews() throws Exception {
    scene.createEvents("id Int32");
    scene.clickHouse(
        "CREATE MATERIALIZED VIEW $db.copy ENGINE = Memory AS SELECT * FROM $db.events");
    assertThat(
            scene
                .connect()
                .update("INSERT OVERWRITE ch.events VALUES (1) SETTINGS floe.publish = 'direct'")
                .warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9015", "copy");
  }

  @Test
  void noRowsMayOverwriteOnlyAnEmptyTable() throws Exception {
    scene.createEvents("id Int32");
    Client floe = scene.connect();
    String none = "INSERT OVERWRITE ch.events SELECT * FROM (VALUES (1)) t (id) WHERE id < 0";
    assertThat(floe.update(none).count()).isZero();
    floe.update("INSERT INTO ch.events VALUES (1)");
    floe.refuses(4001, none);
    assertThat(scene.events("id")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPartitionThatExpiresIsNoOtherWriter(boolean anotherIsDropped) throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int32, at DateTime) ENGINE = MergeTree PARTITION BY id ORDER BY id TTL at SETTINGS merge_with_ttl_timeout = 0");
    scene.clickHouse("SYSTEM STOP MERGES $db.events");
    scene.clickHouse("INSERT INTO $db.events VALUES (7, now() - 5), (8, now() + 100000)");
    scene
        .proxy()
        .follow(
            (index, request) -> {
              if (request.contains("ArrowStream") && anotherIsDropped) {
                scene.clickHouse("ALTER TABLE $db.events DROP PARTITION 8");
              } else if (request.contains("ArrowStream")) {
                scene.clickHouse("SYSTEM START MERGES $db.events");
                await(() -> scene.events("id").equals(List.of("8")));
              }
              return Fault.NONE;
            });
    Client floe = scene.connect();
    String overwrite = "INSERT OVERWRITE ch.events VALUES (1, '2100-01-01 00:00:00')";
    if (anotherIsDropped) {
      floe.refuses(4006, overwrite);
    } else {
      floe.update(overwrite);
    }
    assertThat(scene.events("id")).containsExactly(anotherIsDropped ? "7" : "1");
  }

  @Test
  void anEntityMayHaveTheNameOfTheSummary() throws Exception {
    scene.createEvents("id Int32");
    Client floe =
        scene.connect(
            Scene.entity("", "policy: { severity: reject }")
                .replace("name: events", "name: run.summary.json"));
    assertThat(
            floe.update("INSERT INTO ch.events VALUES (1), (NULL) SETTINGS floe.run_id = 'r'")
                .warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9004");
    assertThat(scene.json("report/run_r/run.summary.json").findValuesAsText("name"))
        .contains("run.summary.json");
    assertThat(floe.row("SELECT entity FROM floe.rejected")).isEqualTo("run.summary.json");
  }

  @Test
  void aConfigurationThatCannotWorkIsToldAtOnce() throws Exception {
    Client.refusal(2005, () -> scene.connect("report: { path: 's3://bucket/reports' }"));
    Client.refusal(1003, () -> scene.connect("report: { path: '~/reports' }"));
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                "schema: { checks: [{ name: a, expression: 'id IN (SELECT 1)' }, { name: b, expression: 'id > avg(id)' }, { name: c, expression: 'id >' }, { name: d, expression: 'abs(id) > 0' }] }"));
    assertThat(Client.messages(floe.connection().getWarnings()))
        .map(warning -> warning.substring(0, 22))
        .containsExactly(
            "FLOE-9016: The check a", "FLOE-9016: The check b", "FLOE-9016: The check c");
  }
}
