package io.floe.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.TestSize;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Where rejected rows are kept, and what the reports say of them. */
class QuarantineTest extends SceneTest {
  static final String REJECT_TABLE =
      """
      CREATE TABLE $db.rejects (run_id String, entity String, target String, rejected_at DateTime64(6, 'UTC'), dry_run Bool, row_index UInt64, errors String, row_data String)
      ENGINE = MergeTree ORDER BY (entity, rejected_at)\
      """;

  private static final String KEYED =
      "policy: { severity: reject }, metadata: { owner: sales }, schema: { primary_key: [id],"
          + " columns: [{ name: id, type: int64 }] }";
  private static final String CSV = "rejected: { format: csv, path: rejected }";

  private List<String> rejectedFiles() {
    return Arrays.stream(scene.folder().resolve("rejected").toFile().list())
        .map(name -> name.replaceFirst("[-\\w]{36}\\.csv", "<uuid>.csv"))
        .sorted()
        .toList();
  }

  @Test
  void aCsvKeepsNullsAndLineEndsAndRunsNoFormula() throws Exception {
    scene.createEvents("id Int64, `=name` Nullable(String)");
    Client floe = scene.connect(Scene.entity(CSV, KEYED) + "report: { formatter: text }");

    floe.update(
        "INSERT INTO ch.events VALUES (NULL, 'é,\"b\"\n"
            + "c'), ('-1.5', NULL), ('@x', ' =1+1'), ('+x', ''), (1, 'fine')");

    // As in Floe, the text is a JSON string.
    String errors =
        "\"\"\"not_null:id required value missing; cast_error:id invalid value for target type\"\"\"\n";
    assertThat(scene.folder().resolve("rejected").toFile().listFiles()[0])
        .content(UTF_8)
        .isEqualTo(
            "\"id\",\"'=name\",\"__floe_row_index\",\"__floe_errors\"\n"
                + ",\"é,\"\"b\"\"\nc\",\"0\",\"\"\"not_null:id required value missing\"\"\"\n"
                + "\"-1.5\",,\"1\","
                + errors
                + "\"'@x\",\"' =1+1\",\"2\","
                + errors
                + "\"'+x\",\"\",\"3\","
                + errors);
    assertThat(floe.row("SELECT row_data FROM floe.rejected WHERE row_index = 2"))
        .isEqualTo("{\"id\":\"@x\",\"=name\":\" =1+1\"}");
  }

  @Test
  void anOverwriteReplacesEarlierPartsAndWarnWritesTheErrorFile() throws Exception {
    scene.createEvents("id Int64");
    Client floe = scene.connect(Scene.entity(CSV, KEYED));
    floe.update("INSERT INTO ch.events VALUES (1), (1)");
    floe.refuses(4001, "INSERT OVERWRITE ch.events VALUES (NULL)");
    assertThat(rejectedFiles()).containsExactly("part-<uuid>.csv", "part-<uuid>.csv");

    floe.update("INSERT OVERWRITE ch.events VALUES (2), (2)");
    floe.update("INSERT INTO ch.events VALUES (3), (2) SETTINGS floe.severity = warn");

    assertThat(rejectedFiles()).containsExactly("events_reject_errors.json", "part-00000.csv");
    assertThat(scene.json("rejected/events_reject_errors.json").toString())
        .isEqualTo(
            "[{\"row_index\":1,\"errors\":[{\"rule\":\"unique\",\"column\":\"id\",\"message\":\"duplicate"
                + " value\"}]}]");
  }

  @Test
  void aTableGetsTheRejectsBeforeTheTargetGetsTheRest() throws Exception {
    scene.createEvents("id Int64");
    Client floe =
        scene.connect(
            Scene.entity(
                "rejected: { format: clickhouse, clickhouse: { connection: ch, table: rejects } }",
                KEYED));
    assertThat(floe.error(2003, "INSERT INTO ch.events VALUES (1)")).contains("sink.rejected");
    scene.clickHouse(
        REJECT_TABLE.replace(
            "row_data String",
            "row_data String, CONSTRAINT mild CHECK row_data NOT LIKE '%boom%'"));

    floe.update("INSERT INTO ch.events VALUES (1), ('x')");
    floe.refuses(4001, "INSERT INTO ch.events VALUES (2), ('y') SETTINGS floe.severity = abort");
    assertThat(floe.rows("SELECT * FROM ch.rejects ORDER BY rejected_at"))
        .hasSize(2)
        .isEqualTo(floe.rows("SELECT * FROM floe.rejected"));

    assertThat(floe.error(3007, "INSERT INTO ch.events VALUES (3), ('boom')"))
        .contains("could not be stored in ch.rejects", "untouched");
    assertThat(scene.events("*")).containsExactly("1");
    assertThat(scene.clickHouseTables()).containsExactly("events", "rejects");
  }

  @Test
  void rejectsAreMendedInSqlHoweverLongTheirValues() throws Exception {
    scene.createEvents("id Int64, note String");
    Client floe = scene.connect(Scene.entity("", KEYED));
    String note = "é😀\"\\".repeat(3000);
    floe.update("INSERT INTO ch.events VALUES ('#7', '" + note + "'), ('never', '')");

    floe.update(
        "INSERT INTO ch.events SELECT replace(JSON_VALUE(row_data, '$.id'), '#', ''),"
            + " JSON_VALUE(row_data, '$.note') FROM floe.rejected");

    assertThat(scene.events("*")).containsExactly("7|" + note);
    assertThat(floe.row("SELECT rows_total, rejected_total FROM floe.last_run")).isEqualTo("2|1");
  }

  @Test
  void theReportsAreFloes() throws Exception {
    scene.createEvents("id Int8");
    Client floe = scene.connect(Scene.entity(CSV, KEYED));
    floe.update("INSERT INTO ch.events VALUES (7)");

    floe.update(
        "INSERT INTO ch.events VALUES (7), (8), (8), (987654) SETTINGS floe.run_id = r1,"
            + " floe.load_key = k");

    JsonNode summary = scene.json("report/run_r1/run.summary.json");
    JsonNode report = scene.json("report/run_r1/events/run.json");
    assertThat(summary.get("results"))
        .isEqualTo(report.get("results"))
        .hasToString(
            "{\"files_total\":1,\"files_skipped\":0,\"rows_total\":4,\"accepted_total\":1,\"rejected_total\":3,\"warnings_total\":0,\"errors_total\":4}");
    assertThat(
            Stream.of(
                    "/format_version",
                    "/spec_version",
                    "/run/status",
                    "/run/exit_code",
                    "/entities/0/name")
                .map(path -> summary.at(path).asText()))
        .containsExactly("1", "0.2", "rejected", "0", "events");
    assertThat(
            Stream.of(
                    "/entity/metadata/owner",
                    "/unique_constraints/0/target_duplicates_count",
                    "/unique_constraints/0/batch_duplicates_count",
                    "/unique_constraints/0/action",
                    "/files/0/validation/rules/1/columns/0/target_type")
                .map(path -> report.at(path).asText()))
        .containsExactly("sales", "1", "1", "reject_rows", "Int8");
    assertThat(report.findValuesAsText("rule")).containsExactly("not_null", "cast_error", "unique");
    assertThat(report.toString()).doesNotContain("987654");
    try (Stream<Path> files = Files.walk(scene.folder().resolve("report"))) {
      assertThat(files)
          .allSatisfy(
              file -> {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .endsWith("---");
                assertThat(
                        Files.isDirectory(file)
                            || Files.size(file) == 0
                            || Files.readString(file).contains("\"format_version\""))
                    .as("%s has a version", file)
                    .isTrue();
              });
    }
  }

  @Test
  void aPurgeRemovesEndedRunsAndKeepsLoadKeys() throws Exception {
    scene.createEvents("id Int64");
    Client floe = scene.connect(Scene.entity("", KEYED));
    String keyed = "INSERT INTO ch.events VALUES (1), (1) SETTINGS floe.load_key = 'k'";
    floe.update(keyed);
    floe.update("INSERT INTO ch.events VALUES (2) SETTINGS floe.run_id = later");

    assertThat(floe.update("CALL floe.purge(CURRENT_TIMESTAMP - INTERVAL '1' HOUR)").count())
        .isZero();
    assertThat(floe.update("CALL floe.purge((SELECT started_at FROM floe.last_run))").count())
        .isOne();

    assertThat(floe.rows("SELECT run_id FROM floe.runs UNION ALL SELECT run_id FROM floe.rejected"))
        .containsExactly("later");
    assertThat(floe.update(keyed).warnings()).singleElement().asString().startsWith("FLOE-9008");
  }

  @Test
  void aQueryForOneRunOpensNoOther() throws Exception {
    scene.createEvents("id Int64");
    Client floe = scene.connect(Scene.entity("", KEYED));
    for (int run = 0; run < TestSize.of(100, 10_000); run++) {
      Files.writeString(
          Files.createDirectories(scene.folder().resolve("report/run_" + run + "/events"))
              .resolve("record.json"),
          "reading this fails");
    }
    floe.update("INSERT INTO ch.events VALUES (1), (1) SETTINGS floe.run_id = mine");

    for (String table : List.of("runs", "rejected", "violations")) {
      for (String filter :
          List.of(
              "run_id = 'mine'",
              "'mine' = run_id AND entity > ''",
              "run_id IN ('mine', 'none', '../run_1')",
              "run_id = (SELECT run_id FROM floe.last_run)",
              "run_id IN (SELECT run_id FROM floe.last_run)")) {
        assertThat(floe.rows("SELECT entity FROM floe." + table + " WHERE " + filter))
            .containsExactly("events");
      }
    }
    assertThat(floe.error(4004, "SELECT * FROM floe.runs")).contains("damaged");
  }

  /** At full size they would not fit the tests' heap of 256 MB. */
  @Test
  @Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void manyRejectsStreamToDisk() throws Exception {
    int rows = TestSize.of(70_000, 2_000_000);
    scene.postgres("CREATE VIEW orders AS SELECT 'bad ' || generate_series(1, " + rows + ") AS id");
    scene.createEvents("id Int64");
    Client floe = scene.connect(Scene.entity(CSV, KEYED));

    assertThat(floe.update("INSERT INTO ch.events SELECT * FROM pg.orders").count()).isZero();

    assertThat(floe.row("SELECT count(*), max(row_index) FROM floe.rejected"))
        .isEqualTo(rows + "|" + (rows - 1));
    try (Stream<String> lines =
        Files.lines(scene.folder().resolve("rejected").toFile().listFiles()[0].toPath())) {
      assertThat(lines.count()).isEqualTo(rows + 1);
    }
  }
}
