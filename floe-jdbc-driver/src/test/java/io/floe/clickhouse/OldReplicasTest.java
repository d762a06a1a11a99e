package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.staging.PartitionSql;
import io.floe.clickhouse.table.TableEngine;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.OldReplicas;
import io.floe.testing.Sales;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The statements of a replicated publication on real replicas, of ClickHouse 18.16.
 * bin/check-releases runs it.
 */
@Tag("old-builds")
@Timeout(120)
class OldReplicasTest {
  private static final TableName EVENTS = new TableName("default", "events");
  private static final TableName STAGING = EVENTS.sibling("staging");
  private static final String ENGINE =
      "ReplicatedMergeTree('/events/%s', '{replica}') PARTITION BY toYYYYMM(day) ORDER BY id";

  private static OldReplicas replicas;
  private static ClickHouseEndpoint first;

  @BeforeAll
  static void start() throws IOException {
    replicas = OldReplicas.start();
    first = replicas.endpoints().get(0);
  }

  @AfterAll
  static void stop() throws IOException {
    replicas.close();
  }

  @BeforeEach
  void stageTwoMonths() throws IOException {
    String engine = ENGINE.formatted(UUID.randomUUID());
    for (ClickHouseEndpoint replica : replicas.endpoints()) {
      replica.sql("DROP TABLE IF EXISTS events");
      replica.sql("CREATE TABLE events (" + Sales.COLUMNS + ") ENGINE = " + engine);
    }
    // On the other replica, so that the publishing one has to catch up.
    replicas.endpoints().get(1).sql("INSERT INTO events " + Sales.THREE_MONTHS);
    first.sql("SYSTEM SYNC REPLICA " + EVENTS.sql());
    first.sql("DROP TABLE IF EXISTS staging");
    first.sql(
        "CREATE TABLE staging AS events ENGINE = %s SETTINGS max_bytes_to_merge_at_max_space_in_pool = 0"
            .formatted(new TableEngine("ReplicatedMergeTree", engine, "id").unreplicatedClause()));
    first.sql("INSERT INTO staging VALUES (5, '2024-02-01', 5), (6, '2024-04-01', 6)");
  }

  private static void run(List<String> statements) throws IOException {
    for (String statement : statements) {
      first.sql(statement);
    }
  }

  /** With no wait, since the statement returns only when every replica has the change. */
  private static void assertBothHave(String ids) throws IOException {
    for (ClickHouseEndpoint replica : replicas.endpoints()) {
      assertThat(replica.sql("SELECT id FROM events ORDER BY id").replace('\n', ' '))
          .isEqualTo(ids);
    }
  }

  @Test
  void anAttachFromOneReplicasStagingReachesBothAndARepeatAddsNothing() throws IOException {
    List<String> attach = PartitionSql.attach(EVENTS, STAGING, List.of("202402", "202404"));

    run(attach);
    assertBothHave("1 2 3 4 5 6");

    run(attach);
    assertBothHave("1 2 3 4 5 6");
  }

  @Test
  void aReplaceReachesBothEmptiesWhatItHasNoRowsForAndCanBeRepeated() throws IOException {
    List<String> replace =
        PartitionSql.replace(EVENTS, STAGING, List.of("202401", "202402", "202404"));

    run(replace);
    assertBothHave("4 5 6");

    run(replace);
    assertBothHave("4 5 6");
  }

  @Test
  void aLateRequestDoesNothingOnceTheStagingTableIsRenamed() throws IOException {
    first.sql("DROP TABLE IF EXISTS fenced");
    first.sql("RENAME TABLE staging TO fenced");

    assertThatThrownBy(
            () -> run(PartitionSql.replace(EVENTS, STAGING, List.of("202401", "202402"))))
        .hasMessageContaining("Code: 60");

    assertBothHave("1 2 3 4");
  }
}
