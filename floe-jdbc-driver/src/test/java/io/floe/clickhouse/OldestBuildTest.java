package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.testing.Sales;
import io.floe.testing.Scene;
import io.floe.testing.Servers;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What the embedded 26.5 gets wrong and the driver must keep from happening. bin/check-releases
 * runs it.
 */
@Tag("old-builds")
@Timeout(120)
class OldestBuildTest {
  private final Closer running = Closer.create();
  private EmbeddedClickHouse server;
  private Scene scene;

  @BeforeEach
  void start() throws IOException {
    server = running.register(EmbeddedClickHouse.start(EmbeddedClickHouse.Release.OLDEST));
    scene = new Scene(server.endpoint(), Servers.postgres());
  }

  @AfterEach
  void stop() throws Exception {
    try (running) {
      scene.close();
    }
  }

  @Test
  void theLastDayOfTheYear9999IsRejectedAndNotStoredAs2299() throws Exception {
    scene.createEvents("at DateTime64(3, 'UTC')");
    assertThat(scene.clickHouse("SELECT toYear(fromUnixTimestamp64Milli(253402214400000, 'UTC'))"))
        .isEqualTo("2299");

    scene
        .connect()
        .update(
            "INSERT INTO ch.events VALUES ('9999-12-31 00:00:00'), ('0001-01-01 00:00:00'), ('2299-12-31 23:59:59.999') SETTINGS floe.severity = 'reject'");

    assertThat(scene.events("at")).containsExactly("2299-12-31 23:59:59.999");
  }

  @Test
  void aRestartBringsNoReplacedRowBack() throws Exception {
    String keepsOldParts = " SETTINGS old_parts_lifetime = 480";
    scene.clickHouseScript(
        Sales.EVENTS
            + keepsOldParts
            + ";\n"
            + """
            CREATE MATERIALIZED VIEW $db.ids ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id%s AS SELECT id, day FROM $db.events;
            INSERT INTO $db.events %s;
            CREATE TABLE $db.by_hand AS $db.events;
            INSERT INTO $db.by_hand %2$s
            """
                .formatted(keepsOldParts, Sales.THREE_MONTHS));

    scene
        .connect()
        .update(
            "INSERT OVERWRITE ch.events VALUES (5, '2024-02-01', 5) SETTINGS floe.overwrite = 'partitions'");
    scene.clickHouse("ALTER TABLE $db.by_hand REPLACE PARTITION ID '202402' FROM $db.events");
    server.crashAndRestart();

    assertThat(scene.clickHouseRows("SELECT id FROM $db.by_hand"))
        .as("the release's own fault")
        .containsExactly("1", "2", "3", "4", "5");
    assertThat(scene.events("id")).containsExactly("1", "4", "5");
    assertThat(scene.clickHouseRows("SELECT id FROM $db.ids")).containsExactly("1", "4", "5");
  }

  @Test
  void aTableWithSettingsOfItsOwnIsStaged() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Nullable(Int64)) ENGINE = ReplacingMergeTree ORDER BY id SETTINGS allow_nullable_key = 1, index_granularity_bytes = 0");

    scene.connect().update("INSERT INTO ch.events VALUES (1) SETTINGS floe.publish = 'staged'");

    assertThat(scene.events("id")).containsExactly("1");
  }
}
