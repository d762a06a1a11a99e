package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DEFAULT, MATERIALIZED, ALIAS and EPHEMERAL columns. */
class ComputedColumnsTest extends SceneTest {
  private static final String COLUMNS =
      "id Int8, raw String EPHEMERAL, size UInt64 MATERIALIZED length(raw), loud String DEFAULT upper(raw), next Int16 ALIAS id + 1";

  private Client entity(String mode, String merge, String key) throws Exception {
    return scene.connect(
        """
        entities:
          - name: events
            sink: { write_mode: %s, accepted: { clickhouse: { connection: ch, table: events }, merge: { %s } } }
            schema: { primary_key: [%s], columns: [{ name: id, type: int8 }, { name: raw, type: string }] }
        """
            .formatted(mode, merge, key));
  }

  @ParameterizedTest
  @ValueSource(strings = {"staged", "direct"})
  void anEphemeralColumnIsFedOnlyByItsName(String publish) throws Exception {
    scene.createEvents(COLUMNS);
    Client floe = scene.connect();
    floe.update("SET floe.publish = " + publish);

    floe.update("INSERT INTO ch.events (id, RAW) VALUES (1, 'a')");
    floe.update("INSERT INTO ch.events BY NAME SELECT 'bc' AS raw, 2 AS id, 9 AS size");
    floe.update("INSERT INTO ch.events VALUES (3, 'given')");

    assertThat(scene.events("id, size, loud, next"))
        .containsExactly("1|1|A|2", "2|2|BC|3", "3|0|given|4");
  }

  @Test
  void aMergeKeepsWhatWasComputedFromIt() throws Exception {
    scene.createEvents(COLUMNS);
    Client floe = entity("merge_scd1", "", "id");

    floe.update("INSERT OVERWRITE ch.events (id, raw) VALUES (1, 'a'), (2, 'b')");
    floe.update("INSERT INTO ch.events (id, raw) VALUES (2, 'new')");

    assertThat(scene.events("id, size, loud")).containsExactly("1|1|A", "2|3|NEW");
  }

  @Test
  void itIsRefusedWhereItsValueWouldNotCount() throws Exception {
    scene.createEvents(COLUMNS);
    scene.clickHouse(
        "CREATE TABLE $db.buffered AS $db.events ENGINE = Buffer($db, events, 1, 1, 1, 1, 1, 1, 1)");
    String insert = "INSERT INTO ch.events (id, raw) VALUES (1, 'a')";

    assertThat(entity("merge_scd2", "", "id").error(4009, insert)).contains("EPHEMERAL column raw");
    assertThat(entity("merge_scd1", "ignore_columns: [raw]", "id").error(4009, insert))
        .contains("EPHEMERAL column raw");
    assertThat(entity("merge_scd1", "", "raw").error(4009, insert)).contains("column raw in a key");
    assertThat(scene.connect().error(4009, insert.replace("events", "buffered")))
        .contains("EPHEMERAL column raw", "Buffer");
  }

  @Test
  void aComputedColumnCannotBeFed() throws Exception {
    scene.createEvents(COLUMNS);
    Client floe = scene.connect();

    assertThat(floe.error(2004, "INSERT INTO ch.events (size) VALUES (1)"))
        .contains("size, which is MATERIALIZED", "Leave it out");
    assertThat(floe.error(2004, "INSERT INTO ch.events (\"next\") VALUES (1)"))
        .contains("next, which is ALIAS");
  }
}
