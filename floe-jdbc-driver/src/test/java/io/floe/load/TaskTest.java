package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.collect.MoreCollectors;
import com.google.common.io.Closer;
import io.floe.jdbc.Connections;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A load whose rows are staged by tasks, each of which runs twice, does what one process would. */
class TaskTest extends SceneTest {
  private static final String ORDERS =
      "CREATE TABLE orders AS SELECT g AS id, CASE WHEN g % 10 > 0 THEN 'm' || g % 50 END AS email, g AS version FROM generate_series(1, 100) g; ALTER TABLE orders ADD PRIMARY KEY (id);";
  private static final String SOURCE = "source: { sql: { query: 'SELECT * FROM split.orders' } }, ";
  private static final String COLUMNS = "id Int64, email String, version Int32";
  private static final String SCHEMA =
      "schema: { primary_key: [id], columns: [{ name: id, type: int64 }, { name: email, type: string, nullable: false }] }";
  private static final String REJECTING = "policy: { severity: reject }, " + SCHEMA;

  private final ThreadRunner runner = new ThreadRunner();
  private final Closer connections = Closer.create();

  @AfterEach
  void leavesNoTable() throws IOException {
    connections.close();
    assertThat(scene.stagingTables()).isEmpty();
  }

  private Client open(String rest, String report) throws Exception {
    Path file =
        scene.config(
            "  split: { "
                + scene.block("jdbc_pg", "partitions: { orders: { column: id, count: 2 } }")
                + " }\n"
                + rest
                + report,
            UnaryOperator.identity());
    Stream.of("CH_PASSWORD", "DB_PASSWORD")
        .forEach(name -> runner.environment.put(name, scene.properties.getProperty(name)));
    Connection connection =
        Connections.open("jdbc:floe:" + file, scene.properties, Optional.of(runner));
    connections.register(() -> assertThatCode(connection::close).doesNotThrowAnyException());
    // The executors do not have it.
    Files.delete(file);
    return new Client(connection);
  }

  private Client entity(String sink, String keys) throws Exception {
    return open(Scene.entity(sink, SOURCE + keys), scene.ledger("path: report"));
  }

  @Test
  void rowsAndRejectsCountOnceAndComeFromOneSnapshot() throws Exception {
    scene.postgres(ORDERS);
    scene.createEvents(COLUMNS);
    scene.clickHouse("INSERT INTO $db.events VALUES (51, 'before', 0)");
    runner.betweenAttempts = () -> scene.postgres("UPDATE orders SET id = -id");
    Client floe = entity("write_mode: append, rejected: { format: csv, path: bad }", REJECTING);
    floe.rows("CALL floe.run()");

    assertThat(runner.sizes()).containsExactly(2);
    assertThat(runner.jobs.toString()).doesNotContain(runner.environment.values());
    assertThat(scene.events("count(), uniqExact(id), min(id)")).containsExactly("90|90|1");
    assertThat(
            floe.row(
                "SELECT status, rows_total, accepted_total, rejected_total FROM floe.last_run"))
        .isEqualTo("rejected|100|89|11");
    assertThat(floe.rows("SELECT rule_name, violations FROM floe.violations"))
        .containsExactly("not_null|10", "unique|1");
    assertThat(floe.rows("SELECT row_index FROM floe.rejected ORDER BY 1"))
        .hasSize(11)
        .contains("9", "49", "1099511627776", "1099511627825");
    assertThat(floe.row("SELECT count(*) FROM floe.outstanding")).isEqualTo("11");
    try (Stream<Path> files = Files.list(scene.folder().resolve("bad"))) {
      assertThat(Files.readAllLines(files.collect(MoreCollectors.onlyElement()))).hasSize(12);
    }
  }

  @Test
  void anEntityWhoseRulesNeedAllRowsIsOneTask() throws Exception {
    scene.postgres(ORDERS);
    scene.createEvents(COLUMNS);
    entity(
            "write_mode: overwrite",
            REJECTING.replace("primary_key: [id]", "unique_keys: [[id], [email]]"))
        .rows("CALL floe.run()");
    assertThat(scene.events("count(), uniqExact(email)")).containsExactly("45|45");
    Client floe =
        entity(
            "write_mode: overwrite",
            REJECTING.replace(
                "primary_key: [id]", "assertions: [{ name: few, expression: 'count(*) < 60' }]"));
    assertThat(floe.error(4001, "CALL floe.run()")).contains("90 in all", "few");
    assertThat(runner.sizes()).containsExactly(1, 1);
  }

  @Test
  void theLimitsOnRejectsHoldForAllRangesTogether() throws Exception {
    scene.postgres(ORDERS + "UPDATE orders SET email = 'x' WHERE id > 60");
    scene.createEvents(COLUMNS);
    String limited = REJECTING.replace("reject }", "reject, %s }");
    assertThat(
            entity("write_mode: append", limited.formatted("max_rejected_rows: 5"))
                .error(4001, "CALL floe.run()"))
        .contains("6 of 100 rows", "untouched");
    assertThat(
            entity("write_mode: append", limited.formatted("max_rejected_ratio: 0.05"))
                .error(4001, "CALL floe.run()"))
        .contains("6 of 100 rows");
    // The first range's own is 0.1.
    entity("write_mode: append", limited.formatted("max_rejected_ratio: 0.06"))
        .rows("CALL floe.run()");
    assertThat(scene.events("count()")).containsExactly("94");
  }

  @Test
  void anIncrementalMergeDeletesAndSettlesItsRejects() throws Exception {
    scene.postgres(ORDERS);
    scene.createEvents(COLUMNS);
    Client floe =
        open(
            Scene.entity(
                    "write_mode: merge_scd1",
                    SOURCE + "incremental_mode: row, watermark: { column: version }, " + REJECTING)
                .replace("events } }", "events }, merge: { on_missing: delete } }"),
            scene.ledger(""));
    floe.rows("CALL floe.run()");
    scene.postgres(
        "UPDATE orders SET email = 'mended', version = 200 WHERE id IN (10, 70); DELETE FROM orders WHERE id IN (3, 20, 77)");
    floe.rows("CALL floe.run() SETTINGS floe.dry_run = true");
    assertThat(scene.events("count()")).containsExactly("90");
    floe.rows("CALL floe.run()");
    assertThat(runner.sizes()).containsExactly(2, 2, 2);
    assertThat(scene.events("count(), countIf(email = 'mended'), countIf(id IN (3, 77))"))
        .containsExactly("90|2|0");
    assertThat(floe.rows("SELECT JSON_VALUE(row_data, '$.id') FROM floe.outstanding"))
        .containsExactlyInAnyOrder("30", "40", "50", "60", "80", "90", "100");
  }

  @Test
  void anOverwriteOfPartitionsFindsTheKeysOfThoseThatStay() throws Exception {
    scene.postgres(ORDERS);
    scene.clickHouse(
        "CREATE TABLE $db.events ("
            + COLUMNS
            + ") ENGINE = MergeTree PARTITION BY version > 0 ORDER BY id");
    scene.clickHouse("INSERT INTO $db.events VALUES (77, 'stays', 0), (500, 'goes', 1)");
    entity("write_mode: overwrite_partitions", REJECTING).rows("CALL floe.run()");
    assertThat(scene.events("count(), max(id), anyIf(email, id = 77)"))
        .containsExactly("90|99|stays");
  }

  @Test
  void aMirrorsTablesAreTasksThatShareItsSnapshot() throws Exception {
    scene.postgres(
        ORDERS
            + "CREATE TABLE days (day date); INSERT INTO days VALUES ('9999-12-31'); CREATE TABLE nothing (id int)");
    runner.betweenAttempts = () -> scene.postgres("DELETE FROM orders; DELETE FROM days");
    Client floe =
        open(
            "mirrors: [{ name: erp, from: { connection: split }, to: { connection: ch } }]\n",
            scene.ledger(""));
    floe.rows("CALL floe.run()");
    assertThat(
            scene.clickHouse(
                "SELECT count(), uniqExact(id), (SELECT toYear(day) > 2262 FROM $db.days) FROM $db.orders"))
        .isEqualTo("100\t100\t1");
    assertThat(floe.rows("SELECT entity, status FROM floe.last_run"))
        .containsExactly("erp.days|success", "erp.nothing|success", "erp.orders|success");
    // The days start again with a wider column.
    assertThat(runner.sizes()).containsExactlyInAnyOrder(1, 1, 1, 2);
  }

  @Test
  void whatWouldBreakAGuaranteeIsRefused() throws Exception {
    scene.postgres(ORDERS);
    scene.createEvents(COLUMNS);
    assertThat(Client.refusal(1003, () -> open("", "")).getMessage()).contains("report.clickhouse");
    scene.properties.put("PEPPER", "the driver's key");
    Client floe =
        entity(
            "write_mode: append",
            "pii: { columns: [{ name: email, strategy: hash, key: '${PEPPER}' }] }, " + REJECTING);
    assertThat(floe.error(2005, "CALL floe.run() SETTINGS floe.publish = 'direct'"))
        .contains("On Spark");
    assertThat(floe.error(1004, "CALL floe.run()")).contains("on its executor", "PEPPER");
    runner.environment.put("PEPPER", "another key");
    assertThat(floe.error(4016, "CALL floe.run()"))
        .contains("another load", "hash's key", "untouched");
    assertThat(scene.events("count()")).containsExactly("0");
  }
}
