package io.floe.mirror;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MirrorTest extends SyncTest {
  @ParameterizedTest
  @Sources({"pg", "maria", "mysql", "lite", "generic_pg", "isolated_pg", "jdbc_pg"})
  void keepsEveryTableOfASource(String source) throws Exception {
    scene.source(
        source,
        """
        CREATE TABLE items (a integer, b varchar(9), n decimal(9,2), d date, PRIMARY KEY (b, a));
        INSERT INTO items VALUES (1, 'x', 1.5, '2024-02-29'), (2, 'x', NULL, NULL);
        CREATE TABLE log (note varchar(20)); INSERT INTO log VALUES ('same'), ('same');
        CREATE TABLE tmp_1 (id integer); CREATE VIEW notes AS SELECT * FROM log;
        """);
    Client floe = mirror("connection: " + source + ", exclude: ['TMP_*']", "connection: ch", "");

    run(floe);
    scene.source(
        source,
        "DELETE FROM items WHERE a = 2; UPDATE items SET n = 7; CREATE TABLE later (id integer);");
    run(floe);

    assertThat(lastRun(floe, "entity, write_mode, status"))
        .containsExactly(
            "erp.items|merge_scd1|success",
            "erp.later|overwrite|success",
            "erp.log|overwrite|success");
    assertThat(scene.clickHouseTables()).containsExactly("items", "later", "log");
    assertThat(target("*", "items")).containsExactly("1|x|7|2024-02-29");
    assertThat(target("*", "log")).containsExactly("same", "same");
    assertThat(scene.clickHouse("SHOW CREATE $db.items"))
        .contains("ORDER BY (b, a)", "[Floe entity: erp.items]");
    assertAgrees(floe);
  }

  @Test
  void namesPickTablesAndAFailureIsOneTablesAlone() throws Exception {
    scene.postgres(
        "CREATE TABLE a1 (id int); CREATE TABLE a2 (id int); CREATE TABLE b (id int); CREATE TABLE hollow (); CREATE VIEW boom AS SELECT 1 / (random() * 0)::int AS n;");
    Client floe = mirror("connection: pg, views: true", "connection: ch, prefix: erp_", "");

    floe.rows("CALL floe.run('ERP.a*')");
    assertThat(lastRun(floe, "target")).containsExactly("ch.erp_a1", "ch.erp_a2");
    assertThat(floe.error(2002, "CALL floe.run('erp.a3')")).contains("Did you mean erp.a");
    assertThat(floe.error(3006, "CALL floe.run('e*')"))
        .contains("2 of 5", "erp.boom failed", "erp.hollow failed");
    assertThat(scene.clickHouseTables()).containsExactly("erp_a1", "erp_a2", "erp_b");
  }

  @Test
  void namesStayTextAndMayDifferInCaseAlone() throws Exception {
    scene.postgres(
        """
        CREATE TABLE "t" ("id" text PRIMARY KEY, "ID" int); INSERT INTO "t" VALUES ('a', 1), ('A', 2);
        CREATE TABLE "T" (id int); INSERT INTO "T" VALUES (3);
        CREATE TABLE "o'd`d ${X} {{y}} ?%s\\]" ("k ${X}`%s" int PRIMARY KEY, "a.b" text); INSERT INTO "o'd`d ${X} {{y}} ?%s\\]" VALUES (1, 'v');
        """);
    Client floe = mirror("");

    run(floe);
    run(floe);

    assertThat(target("*", "t")).containsExactly("A|2", "a|1");
    assertThat(target("*", "T")).containsExactly("3");
    assertThat(floe.rows("CALL floe.verify()")).hasSize(3).allMatch(row -> row.contains("|true|"));
  }

  @Test
  void noRowOfAChildTableIsCopiedTwice() throws Exception {
    scene.postgres(
        """
        CREATE TABLE sales (id int PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE sales_low PARTITION OF sales FOR VALUES FROM (0) TO (10) PARTITION BY HASH (id);
        CREATE TABLE sales_low_0 PARTITION OF sales_low FOR VALUES WITH (MODULUS 1, REMAINDER 0);
        CREATE TABLE sales_rest PARTITION OF sales DEFAULT; INSERT INTO sales VALUES (1), (11);
        CREATE TABLE log (id int PRIMARY KEY); CREATE TABLE log_1 () INHERITS (log); INSERT INTO log VALUES (1); INSERT INTO log_1 VALUES (1);
        CREATE TABLE city (name text); CREATE TABLE capital (state text) INHERITS (city);
        INSERT INTO city VALUES ('Bonn'); INSERT INTO capital VALUES ('Bern', 'CH');
        """);

    run(mirror(""));

    assertThat(scene.clickHouseTables()).containsExactly("capital", "city", "log", "sales");
    assertThat(target("*", "sales")).containsExactly("1", "11");
    assertThat(target("*", "log")).containsExactly("1", "1");
    assertThat(target("*", "city")).containsExactly("Bonn");
    assertThat(target("*", "capital")).containsExactly("Bern|CH");
    assertThat(mirror("tables: { sales_rest: {} }").error(1003, "CALL floe.run()"))
        .contains("loaded as those of sales");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg"})
  void allTablesAreReadFromOneSnapshot(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY); INSERT INTO a VALUES (1); INSERT INTO b SELECT generate_series(1, 4);");
    meanwhile(() -> scene.postgres("INSERT INTO a VALUES (2); DELETE FROM b WHERE id > 1;"));
    Client floe =
        scene.connect(
            "  split: { %s }\nmirrors: [{ name: erp, from: { connection: split }, to: { connection: ch } }]"
                .formatted(scene.block(source, "partitions: { b: { column: id, count: 2 } }")));

    floe.rows("CALL floe.run() SETTINGS floe.parallelism = 1");

    assertThat(floe.rows("SELECT id FROM pg.b")).hasSize(1);
    assertThat(target("*", "b")).hasSize(4);
    assertThat(floe.plan("CALL floe.run('erp.b')")).contains("2 by id", "on_missing=[delete]");
  }

  /** Runs the step once, when the first table of a mirror is published. */
  private void meanwhile(Callable<?> step) throws IOException {
    AtomicBoolean isDone = new AtomicBoolean();
    scene
        .proxy()
        .follow(
            (index, request) -> {
              if (request.contains("RENAME TABLE") && !isDone.getAndSet(true)) {
                step.call();
              }
              return Fault.NONE;
            });
  }

  @Test
  void anOlderSnapshotNeverUndoesALaterOne() throws Exception {
    scene.postgres(ORDERS + "CREATE TABLE a (id int);");
    Client later = mirror("");
    meanwhile(
        () -> {
          scene.postgres("INSERT INTO orders (id) VALUES (6)");
          return later.rows("CALL floe.run('erp.orders')");
        });
    Client earlier = mirror("");

    assertThat(warningsOf(earlier, "CALL floe.run() SETTINGS floe.parallelism = 1"))
        .contains("from a later snapshot");

    assertThat(lastRun(earlier, "status")).containsExactly("success", "skipped");
    assertAgrees(earlier);
  }

  @ParameterizedTest
  @CsvSource({"pg, 0", "pg, 1", "jdbc_pg, 1"})
  void aLostSnapshotIsLeftOnlyWhereRetriesAreAllowed(String source, int retries) throws Exception {
    scene.source(source, ORDERS + "CREATE TABLE a (id int);");
    meanwhile(
        () ->
            scene.postgres(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE relation = 'orders'::regclass"));
    Client floe = mirror("connection: " + source, "connection: ch", "");
    String call = "CALL floe.run() SETTINGS floe.parallelism = 1, floe.retries = " + retries;

    assertThat(retries == 0 ? floe.error(3005, call) : warningsOf(floe, call))
        .contains("snapshot was lost");

    assertThat(scene.clickHouseTables()).hasSize(1 + retries);
  }

  @Test
  void noMaskIsLeftBehindByARenameOrAChild() throws Exception {
    scene.postgres(
        """
     CREATE TABLE a (ssn text, email text); CREATE TABLE b (ssn text, mail text); INSERT INTO b VALUES ('1', 'raw');
     CREATE TABLE b_eu () INHERITS (b);
     """);
    Client floe =
        mirror(
            "defaults: { pii: { columns: [{ name: ssn, strategy: drop }, { name: email, strategy: redact }] } }, tables: { b: { schema: { columns: [{ name: email, source: mail }] } } }");
    run(floe);
    run(floe);
    scene.postgres("ALTER TABLE b RENAME ssn TO tax_id; ALTER TABLE b_eu ADD land text;");

    floe.refuses(2004, "CALL floe.run()");

    assertThat(lastRun(floe, "error"))
        .satisfiesExactly(
            a -> assertThat(a).isEqualTo("null"),
            b -> assertThat(b).contains("ssn, which is under pii"),
            child -> assertThat(child).contains("its parent b"));
    assertThat(target("*", "b")).containsExactly("[REDACTED]");
  }

  @Test
  void defaultsApplyToTheTablesThatTheyFit() throws Exception {
    scene.postgres(
        ORDERS
            + "CREATE TABLE log (\"EMAIL\" text, phone text); INSERT INTO log VALUES ('e', '12345'); CREATE TABLE plain (id int PRIMARY KEY);");
    Client floe =
        mirror(
            "defaults: { "
                + INCREMENTAL
                + ", pii: { columns: [{ name: email, strategy: redact }] }, sink: { accepted: { merge: { on_missing: mark } } } },"
                + " tables: { LOG: { pii: { columns: [{ name: phone, strategy: mask, mask_pattern: '*{last2}' }] } } }");

    run(floe);
    run(floe);

    assertThat(lastRun(floe, "entity, rows_total"))
        .containsExactly("erp.log|1", "erp.orders|1", "erp.plain|0");
    assertThat(target("EMAIL, phone", "log")).containsExactly("[REDACTED]|*45");
    assertThat(types("plain"))
        .isEqualTo("id Int32, __floe_deleted_at Nullable(DateTime64(6, 'UTC'))");
    floe.rows("CALL floe.run('erp.orders') SETTINGS floe.full_refresh = true");
    assertThat(lastRun(floe, "rows_total")).containsExactly("5");

    scene.postgres("ALTER TABLE orders RENAME email TO mail");
    assertThat(floe.error(2004, "CALL floe.run('erp.orders')"))
        .contains("email, which is under pii");
    assertThat(types("orders")).doesNotContain(" mail");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      tables: { ordres: {} }                                                     | 2003 | Did you mean orders?
      defaults: { pii: { columns: [{ name: emial, strategy: hash }] } }          | 2004 | Did you mean email?
      tables: { orders: { pii: { columns: [{ name: mail, strategy: drop }] } } } | 1003 | no column mail to mask
      tables: { orders: { pii: { columns: [{ name: id, strategy: hash }] } } }   | 1003 | part of a key
      """)
  void aNameThatFitsNothingLoadsNothing(String keys, int code, String told) throws Exception {
    scene.postgres(ORDERS);
    Client floe = mirror(keys);

    assertThat(floe.error(code, "CALL floe.run()")).contains(told);
    assertThat(lastRun(floe, "status")).containsExactly("failed");
    assertThat(floe.rows("CALL floe.diagnose()"))
        .anyMatch(row -> row.contains("|false|") && row.contains(told));
    assertThat(scene.clickHouseTables()).isEmpty();
  }

  @Test
  void takesOverNoTableUnlessItAdopts() throws Exception {
    scene.postgres(ORDERS);
    scene.clickHouseScript(
        "CREATE TABLE $db.orders (id Int64, mine String DEFAULT lower('M')) ENGINE = MergeTree ORDER BY id;\nINSERT INTO $db.orders VALUES (1, 'kept'), (9, 'gone');\n");

    assertThat(mirror("").error(4009, "CALL floe.run()")).contains("adopt: true");
    assertThat(target("*", "orders")).hasSize(2);
    Client shared =
        scene.connect(
            "entities: [{ name: mine, sink: { accepted: { clickhouse: { connection: ch, table: orders } } } }]\n"
                + "mirrors: [{ name: erp, from: { connection: pg }, to: { connection: ch, adopt: true } }]");
    assertThat(shared.error(4009, "CALL floe.run()")).contains("also a target of the entity mine");

    Client floe =
        mirror(
            "connection: pg",
            "connection: ch, adopt: true",
            "tables: { orders: { " + EMAIL_HASHED + " } }");
    assertThat(run(floe)).contains("adds amount", "no longer has mine");
    assertThat(target("id, mine", "orders")).containsExactly("1|kept", "2|m", "3|m", "4|m", "5|m");
    floe.update("INSERT INTO ch.orders (id, email) VALUES (7, 'raw')");
    assertThat(target("length(email)", "orders WHERE id = 7")).containsExactly("64");
  }

  @Test
  void anInsertGetsTheMirrorsRulesAndDeletesNothing() throws Exception {
    scene.postgres(ORDERS + "CREATE TABLE other (id int);");
    Client floe =
        mirror(
            "defaults: { " + EMAIL_HASHED + " }, tables: { orders: { " + EMAIL_REQUIRED + " } }");
    run(floe);

    assertThat(
            floe.update(
                    "INSERT INTO ch.orders VALUES (1, 9, 'raw', '2024-01-01'), (8, 8, NULL, '2024-01-01')")
                .count())
        .isOne();

    assertThat(lastRun(floe, "entity, write_mode, rejected_total"))
        .containsExactly("erp.orders|merge_scd1|1");
    assertThat(target("count(), sum(amount), min(length(email))", "orders"))
        .containsExactly("5|23|64");
    scene.postgres("DROP TABLE orders; ALTER TABLE other ADD email text;");
    Client later = mirror("defaults: { " + EMAIL_HASHED + " }");
    run(later);
    later.update("INSERT INTO ch.orders VALUES (9, 9, 'raw', '2024-01-01')");
    assertThat(target("count(), min(length(email))", "orders")).containsExactly("6|64");
  }

  @Test
  void createsItsDatabaseButNotInADryRun() throws Exception {
    scene.postgres(ORDERS);
    String database = scene.name + "_erp";
    String exists = "SELECT count() FROM system.databases WHERE name = '" + database + "'";
    Client floe = mirror("connection: pg", "connection: ch, database: " + database, "");
    try {
      assertThat(warningsOf(floe, "CALL floe.run() SETTINGS floe.dry_run = true"))
          .contains("creates it with id Int32, amount Nullable(Decimal(6, 2))");
      assertThat(floe.rows("CALL floe.diagnose()"))
          .contains("mirror erp|true|It finds 1 table.|null")
          .anyMatch(row -> row.startsWith("entity erp.orders|true|"));
      assertThat(floe.rows("CALL floe.verify()")).containsExactly("erp.orders|false|5|0|5|0|0");
      assertThat(scene.clickHouseRows(exists)).containsExactly("0");
      run(floe);
      assertAgrees(floe);
      scene.clickHouse("DROP DATABASE " + database + " SYNC");

      run(
          scene.connect(
              "mirrors: [{ name: erp, from: { connection: pg }, to: { connection: ch } }]",
              config -> config.replace("database: " + scene.name, "database: " + database)));
      assertThat(scene.clickHouseRows("SELECT count() FROM " + database + ".orders"))
          .containsExactly("5");
    } finally {
      scene.clickHouse("DROP DATABASE IF EXISTS " + database + " SYNC");
    }
  }

  @Test
  void aSourceThatIsDownFailsItsMirrorAlone() throws Exception {
    scene.postgres(ORDERS);
    Client floe =
        scene.connect(
            "mirrors: [{ name: down, from: { connection: lite }, to: { connection: ch } }, { name: erp, from: { connection: pg }, to: { connection: ch } }]");

    floe.refuses(3003, "CALL floe.run('down.x', 'erp')");

    assertThat(lastRun(floe, "entity, status"))
        .containsExactly("down|failed", "erp.orders|success");
  }

  @Test
  @Timeout(900)
  @Tag("long")
  void manyTablesLoadInASmallHeap() throws Exception {
    int tables = 500;
    scene.postgres(
        IntStream.range(0, tables)
            .mapToObj(
                n ->
                    "CREATE TABLE t%s AS SELECT g AS id, md5(g::text) AS v FROM generate_series(1, 100) g; ALTER TABLE t%1$s ADD PRIMARY KEY (id);"
                        .formatted(n))
            .collect(joining("\n")));
    mirror("");

    Process client =
        ClientProcess.start(
            scene, "CALL floe.run() SETTINGS floe.parallelism = 4, floe.memory_limit = '32MiB'");

    assertThat(client.waitFor())
        .as(Files.readString(scene.folder().resolve("client.log")))
        .isZero();
    assertThat(
            scene.clickHouseRows(
                "SELECT count(), sum(total_rows) FROM system.tables WHERE database = '$db'"))
        .containsExactly(tables + "|" + 100 * tables);
  }
}
