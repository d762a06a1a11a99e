package io.floe.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row's columns must stand in another table. */
class ReferenceTest extends SceneTest {
  private static final String KNOWN =
      "references: [{ name: known, columns: [parent], table: ch.parents, key: [id] }]";

  private static String entity(String schema) {
    return Scene.entity(
        "write_mode: append", "policy: { severity: reject }, schema: { " + schema + " }");
  }

  private void createParents(String type, String values) throws IOException {
    scene.clickHouse(
        "CREATE TABLE $db.parents (id " + type + ") ENGINE = MergeTree ORDER BY tuple()");
    scene.clickHouse("INSERT INTO $db.parents VALUES " + values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      Int32                  | UInt8                    | (1), (255)                   | 1                       | -1
      Int64                  | Int32                    | (0), (7)                     | 7                       | 4294967303
      UInt64                 | Int64                    | (-1), (5)                    | 5                       | 18446744073709551615
      Decimal(9, 2)          | Int32                    | (7)                          | 7.00                    | 7.50
      Int32                  | Decimal(9, 2)            | (7), (8.5)                   | 7                       | 8
      Float64                | Nullable(Int32)          | (7), (NULL)                  | 7                       | 0
      String                 | LowCardinality(String)   | ('é')                        | 'é'                     | 'É'
      String                 | FixedString(2)           | ('DE')                       | 'DE'                    | 'DEU'
      String                 | Enum8('a' = 1, 'b' = 2)  | ('a')                        | 'a'                     | 'c'
      Enum8('a' = 5, 'b' = 6)| String                   | ('a')                        | 'a'                     | 'b'
      String                 | UUID                     | ('0123abcd-0000-4000-8000-000000000000') | '0123ABCD-0000-4000-8000-000000000000' | 'x'
      UUID                   | UUID                     | ('0123abcd-0000-4000-8000-000000000000') | '0123ABCD-0000-4000-8000-000000000000' | '0123abcd-0000-4000-8000-000000000001'
      Date32                 | Date                     | ('2024-01-31'), (0)          | '2024-01-31'            | '1960-01-01'
      DateTime64(6, 'UTC')   | DateTime('Asia/Tokyo')   | (1706695200)                 | '2024-01-31 10:00:00'   | '2024-01-31 10:00:00.5'
      Bool                   | Bool                     | (true)                       | true                    | false
      """)
  void findsAValueOnlyIfItIsTheSame(
      String own, String theirs, String parents, String known, String orphan) throws Exception {
    scene.createEvents("id Int32, parent Nullable(" + own + ")");
    createParents(theirs, parents);
    Client floe = scene.connect(entity(KNOWN));

    floe.update(
        "INSERT INTO ch.events VALUES (1, %s), (2, %s), (3, NULL)".formatted(known, orphan));

    assertThat(scene.events("id")).containsExactly("1", "3");
    assertThat(floe.row("SELECT errors FROM floe.rejected"))
        .isEqualTo(
            "[{\"rule\":\"known\",\"column\":\"parent\",\"message\":\"not found in the referenced table\"}]");
  }

  @Test
  void comesAfterUniqueAndAsksAboutManyBatchesAtOnce() throws Exception {
    scene.createEvents("id Int32, a Nullable(Int32), b String");
    scene.clickHouse(
        "CREATE TABLE $db.parents (x Int64, y String, v UInt8, gone UInt8) ENGINE = ReplacingMergeTree(v, gone) ORDER BY (x, y)");
    scene.clickHouse("INSERT INTO $db.parents SELECT number, 'b', 1, 0 FROM numbers(100)");
    scene.clickHouse("INSERT INTO $db.parents VALUES (7, 'b', 2, 1)");
    scene.postgres(
        "CREATE TABLE t AS SELECT g AS id, g AS a, 'b' AS b FROM generate_series(0, 100) g; INSERT INTO t VALUES (200, NULL, 'c'), (7, 1, 'c')");
    FaultProxy proxy = scene.proxy();
    Client floe =
        scene.connect(
            entity(
                "columns: [{ name: id, type: int32, unique: true }], checks: [{ name: not_c, expression: \"b <> 'c' OR a IS NULL\" }],"
                    + " references: [{ name: known, columns: [A, b], table: CH.Parents, key: [X, y] }]"));

    assertThat(
            floe.update("INSERT INTO ch.events SELECT * FROM pg.t SETTINGS floe.batch_rows = 2")
                .count())
        .isEqualTo(100);

    assertThat(floe.rows("SELECT rule_name, column_name, violations FROM floe.violations"))
        .containsExactly("unique|id|1", "known|[a,b]|3", "not_c|null|1");
    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("_floe_keys"))
        .hasSizeLessThan(5);
    assertThat(floe.plan("INSERT INTO ch.events SELECT * FROM pg.t"))
        .contains("unique(id), known([a,b]), not_c");
  }

  @Test
  void hasASeverityOfItsOwn() throws Exception {
    scene.createEvents("id Int32, parent Int32");
    createParents("Int32", "(1)");

    assertThat(
            scene
                .connect(entity(KNOWN.replace("[id]", "[id], severity: warn")))
                .update("INSERT INTO ch.events VALUES (1, 9)")
                .warnings())
        .singleElement()
        .asString()
        .contains("known(parent)");
    assertThat(
            scene
                .connect(entity(KNOWN.replace("[id]", "[id], severity: abort")))
                .error(4001, "INSERT INTO ch.events VALUES (2, 9)"))
        .contains("known(parent)");
    assertThat(scene.events("id")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({"String, string, redact, [REDACTED]", "Nullable(Int64), int64, nullify, \\N"})
  void looksForAValueAsTheOtherTableMasksIt(
      String type, String declared, String strategy, String stored) throws Exception {
    scene.createEvents("id Int32, parent " + type);
    scene.clickHouse("CREATE TABLE $db.parents (tax_id String) ENGINE = MergeTree ORDER BY tax_id");
    Client floe =
        scene.connect(
            masked(declared, strategy, KNOWN.replace("[id]", "[tax_id]"))
                + """
        - name: parents
          sink: { accepted: { clickhouse: { connection: ch, table: parents } } }
          schema: { columns: [{ name: TaxId, type: string }], normalize_columns: { enabled: true } }
          pii: { columns: [{ name: TaxId, strategy: hash, key: "${DB_PASSWORD}" }] }
      """);
    floe.update("INSERT INTO ch.parents VALUES ('41'), ('')");

    floe.update("INSERT INTO ch.events VALUES (1, 41), (2, 42)");

    assertThat(scene.events("*")).containsExactly("1|" + stored);
  }

  private static String masked(String type, String strategy, String references) {
    return Scene.entity(
        "write_mode: append",
        "policy: { severity: reject }, pii: { columns: [{ name: parent, strategy: %s }] }, schema: { columns: [{ name: parent, type: %s }], %s }"
            .formatted(strategy, type, references));
  }

  @Test
  void checksAColumnThatIsDropped() throws Exception {
    scene.createEvents("id Int32");
    createParents("Int64", "(41)");

    scene
        .connect(masked("int64", "drop", KNOWN))
        .update("INSERT INTO ch.events (id, parent) VALUES (1, 41), (2, 42)");

    assertThat(scene.events("id")).containsExactly("1");
  }

  @Test
  void aTableThatRefersToItselfIsFilledFromItsRoots() throws Exception {
    scene.postgres(
        "CREATE TABLE staff (id int PRIMARY KEY, boss int); INSERT INTO staff VALUES (1, NULL), (2, 1), (3, 9)");
    Client floe =
        scene.connect(
            """
      mirrors:
        - name: erp
          from: { connection: pg }
          to: { connection: ch }
          defaults:
            schema:
              references:
                - { name: known_boss, columns: [boss], table: ch.staff, key: [id] }
                - { name: itself, columns: [id], table: ch.staff, key: [id] }
      """);

    floe.rows("CALL floe.run()");
    floe.rows("CALL floe.replay()");

    assertThat(scene.clickHouseRows("SELECT id FROM $db.staff")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ch.parents | ch.parnts | 2003 | parents
      ch.parents | pg.t      | 1003 | not in ClickHouse
      key: [id]  | key: [di] | 2004 | has no column di
      [parent]   | [parnt]   | 2004 | parnt
      [parent]   | [name]    | 2004 | cannot be compared
      ch.parents | ch.events | 4009 | this overwrite replaces
      """)
  void refusesOneThatCannotBeChecked(String right, String wrong, int code, String reason)
      throws Exception {
    scene.createEvents("id Int32, parent Int32, name String");
    createParents("Int32", "(1)");

    assertThat(
            scene
                .connect(entity(KNOWN.replace(right, wrong)))
                .error(code, "INSERT OVERWRITE ch.events VALUES (1, 1, 'a')"))
        .contains("reference known", reason);
  }

  @Test
  void aMirrorLoadsParentsFirstAndALateOneHealsItsOrphans() throws Exception {
    scene.postgres(
        """
        CREATE TABLE a_lines (id int PRIMARY KEY, customer int, n int); INSERT INTO a_lines VALUES (1, 1, 1), (2, 2, 2), (3, 1, 9);
        CREATE TABLE customers (id int PRIMARY KEY); INSERT INTO customers VALUES (1)""");
    Client floe =
        scene.connect(
            """
        entities:
          - name: summary
            source: { jdbc_or_odbc }
            sink: { accepted: { clickhouse: { connection: ch, table: summary, create: true } } }
            schema: { references: [{ name: known_line, columns: id, table: ch.a_lines, key: id }] }
        mirrors:
          - name: erp
            from: { connection: pg }
            to: { connection: ch }
            defaults:
              schema: { references: [{ name: known, columns: [customer], table: ch.customers, key: [id] }] }
            tables:
              a_lines: { incremental_mode: row, watermark: { column: n } }
        """
                .replace("jdbc_or_odbc", "odbc: { connection: pg, query: SELECT 3 AS id }"));
    assertThat(floe.rows("CALL floe.diagnose()"))
        .filteredOn(row -> row.startsWith("entity"))
        .hasSize(3)
        .allMatch(row -> row.contains("|true|"));
    assertThat(floe.error(2003, "CALL floe.run('summary')")).contains("does not exist yet");
    floe.rows("CALL floe.run() SETTINGS floe.dry_run = true");

    floe.rows("CALL floe.run()");

    assertThat(floe.rows("SELECT entity, rejected_total FROM floe.last_run"))
        .containsExactly("erp.customers|0", "erp.a_lines|1", "summary|0");
    assertThat(floe.rows("CALL floe.verify('erp.a_lines')"))
        .containsExactly("erp.a_lines|true|3|1|0|0|0");

    scene.postgres("INSERT INTO customers VALUES (2)");
    floe.rows("CALL floe.run('erp')");

    assertThat(scene.clickHouseRows("SELECT id FROM $db.a_lines")).containsExactly("1", "2", "3");
    assertThat(floe.rows("SELECT * FROM floe.outstanding")).isEmpty();
  }
}
