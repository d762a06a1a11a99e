package io.floe.lineage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The OpenLineage events of loads. */
class LineageTest extends SceneTest {
  private Collector collector;

  @BeforeEach
  void start() throws IOException {
    collector = new Collector();
    scene.createEvents(
        "id Int32, who Nullable(String), total Nullable(Int64), kind Enum8('needle' = 1) DEFAULT 'needle'");
    scene.postgres(
        """
        CREATE TABLE orders AS SELECT 1 AS order_no, 7 AS customer, 2 AS qty, 3 AS price UNION ALL SELECT NULL, 7, 1, 1;
        CREATE TABLE customers AS SELECT 7 AS id, 'needle'::text AS email""");
  }

  @AfterEach
  void stop() {
    collector.close();
    assertThat(collector.events.toString())
        .doesNotContain(
            "needle",
            scene.properties.getProperty("DB_PASSWORD"),
            scene.properties.getProperty("CH_PASSWORD"));
    collector.events.forEach(PublishedSchema::check);
  }

  /** Each as the column, and its inputs with their transformations. */
  private List<String> columns() {
    List<String> all = new ArrayList<>();
    collector
        .lastLoad()
        .at("/outputs/0/facets/columnLineage/fields")
        .forEachEntry(
            (column, lineage) ->
                all.add(
                    column
                        + " < "
                        + Streams.stream(lineage.get("inputFields"))
                            .map(
                                input ->
                                    input.get("name").asText().replace(scene.name, "db")
                                        + "."
                                        + input.get("field").asText()
                                        + " "
                                        + input.at("/transformations/0/subtype").asText()
                                        + (input.at("/transformations/0/masking").asBoolean()
                                            ? " masked"
                                            : ""))
                            .collect(joining(", "))));
    return all;
  }

  private List<String> inputs() {
    return Streams.stream(collector.lastLoad().get("inputs"))
        .map(
            input ->
                (input.get("namespace").asText() + " " + input.get("name").asText())
                    .replace(scene.name, "db")
                    .replaceFirst(":\\d+", ":port"))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg"})
  void aPlainInsertTracesEachColumnThroughJoinsAndSubqueries(String source) throws Exception {
    scene.source(source, "SELECT 1");
    scene.clickHouse(
        "CREATE TABLE $db.rates ENGINE = MergeTree ORDER BY tuple() AS SELECT 2 AS rate");

    scene
        .connect(collector.block("api_key: '${DB_PASSWORD}'"))
        .update(
            """
        INSERT INTO ch.events (id, who, total) SELECT order_no, c.email || 'needle', qty * price * (SELECT max(rate) FROM ch.rates)
        FROM %1$s.ORDERS o JOIN %1$s.customers c ON c.id = o.customer WHERE order_no IS NOT NULL"""
                .formatted(source));

    assertThat(collector.outline())
        .containsExactly(
            "START floe",
            "START warehouse.ch.events",
            "COMPLETE warehouse.ch.events",
            "COMPLETE floe");
    assertThat(collector.pathsAndKeys)
        .containsExactly("/api/v1/lineage Bearer " + scene.properties.get("DB_PASSWORD"));
    assertThat(inputs())
        .containsExactly(
            "postgres://127.0.0.1:port postgres.db.orders",
            "postgres://127.0.0.1:port postgres.db.customers",
            "clickhouse://127.0.0.1:port db.rates");
    assertThat(columns())
        .containsExactly(
            "id < postgres.db.orders.order_no IDENTITY",
            "who < postgres.db.customers.email TRANSFORMATION",
            "total < postgres.db.orders.qty TRANSFORMATION, postgres.db.orders.price TRANSFORMATION, db.rates.rate TRANSFORMATION");
    assertThat(collector.lastLoad().at("/run/facets/parent/run/runId"))
        .isEqualTo(collector.events.get(0).at("/run/runId"));
  }

  @Test
  void anEntitysOwnSqlIsTracedToItsTablesWithFloesFacets() throws Exception {
    Client floe =
        scene.connect(
            Scene.entity(
                    "write_mode: append, rejected: { format: csv, path: bad }",
                    """
        source: { odbc: { connection: pg, query: "SELECT order_no AS id, email AS who FROM orders, customers WHERE email <> 'needles'" } }, policy: { severity: reject },
            schema: { columns: [{ name: who, type: string }] }, pii: { columns: [{ name: who, strategy: hash }] }""")
                + collector.block("job_name: nightly, endpoint: /ol/in"));

    floe.rows("CALL floe.run() SETTINGS floe.run_id = 'r1'");

    assertThat(collector.outline())
        .containsExactly(
            "START nightly",
            "START warehouse.events",
            "COMPLETE warehouse.events",
            "COMPLETE nightly");
    assertThat(collector.pathsAndKeys).containsExactly("/ol/in null");
    assertThat(columns())
        .containsExactly(
            "who < postgres.db.customers.email TRANSFORMATION masked",
            "id < postgres.db.orders.order_no IDENTITY");
    JsonNode load = collector.lastLoad();
    assertThat(
            Stream.of(
                    "/run/facets/floeRun/runId",
                    "/outputs/0/facets/schema/fields/3/type",
                    "/outputs/0/facets/dataQualityMetrics/validCount",
                    "/outputs/0/facets/floeQualityRun/rejectionRate",
                    "/outputs/1/namespace",
                    "/outputs/1/facets/dataQualityMetrics/invalidCount")
                .map(path -> load.at(path).asText()))
        .containsExactly("r1", "Enum8", "1", "0.5", "file", "1");
  }

  @Test
  void sqlThatOnlyItsSourceCanReadIsADatasetOfItsOwn() throws Exception {
    scene
        .connect(collector.block(""))
        .update(
            "INSERT INTO ch.events (id, who) SELECT * FROM TABLE(floe.native_query('pg', 'SELECT pg_backend_pid() AS id, ''x'' AS needle FROM customers'))");

    assertThat(inputs()).containsExactly("postgres://127.0.0.1:port floe.native_query");
    assertThat(columns()).containsExactly("id < floe.native_query.id IDENTITY");
  }

  @ParameterizedTest
  @CsvSource({
    "maria, mysql://127.0.0.1:port db.t",
    "jdbc_maria, mysql://127.0.0.1:port db.t",
    "lite, sqlite://lite main.t"
  })
  void aMirrorsTablesAreJobsWithTheirSourcesNames(String source, String input) throws Exception {
    scene.source(source, "CREATE TABLE t (id integer PRIMARY KEY); INSERT INTO t VALUES (1);");

    scene
        .connect(
            "mirrors: [{ name: erp, from: { connection: "
                + source
                + " }, to: { connection: ch } }]\n"
                + collector.block(""))
        .rows("CALL floe.run()");

    assertThat(collector.outline()).contains("COMPLETE warehouse.erp.t");
    assertThat(inputs()).containsExactly(input);
  }

  @Test
  void aFailureGivesOnlyItsCodeAndADryRunOrAMistakeNothing() throws Exception {
    Client floe = scene.connect(collector.block(""));
    floe.update("INSERT INTO ch.events (id) VALUES (1) SETTINGS floe.dry_run = true");
    floe.refuses(2003, "INSERT INTO ch.nowhere VALUES (1)");

    assertThat(
            floe.error(
                3006,
                "INSERT INTO ch.events (id) SELECT * FROM TABLE(floe.native_query('pg', 'SELECT current_setting(email)::int FROM customers'))"))
        .contains("needle");

    assertThat(collector.outline())
        .containsExactly(
            "START floe", "START warehouse.ch.events", "FAIL warehouse.ch.events", "FAIL floe");
    assertThat(collector.events.get(2).at("/run/facets/errorMessage/message").asText())
        .startsWith("FLOE-3006");
  }

  @ParameterizedTest
  @CsvSource({"503, 6", "429, 6", "400, 2"})
  void aCollectorThatRefusesIsTriedAndThenLeftAlone(int status, int requests) throws Exception {
    collector.status = request -> status;

    Client.Update update =
        scene
            .connect(collector.block("max_failures: 2"))
            .update("INSERT INTO ch.events (id, who) VALUES (1, 'needle')");

    assertThat(update.count()).isOne();
    assertThat(update.warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9032", "4 of", "HTTP status " + status);
    assertThat(collector.events).hasSize(requests);
  }

  @Test
  void aPassingRefusalLosesNothingAndAnUnsetVariableFailsNoLoad() throws Exception {
    collector.status = request -> request % 2 == 0 ? 500 : 200;

    assertThat(
            scene
                .connect(collector.block(""))
                .update("INSERT INTO ch.events (id) VALUES (1)")
                .warnings())
        .isEmpty();
    assertThat(collector.events).hasSize(8);
    assertThat(
            scene
                .connect(collector.block("api_key: '${NO_SUCH_KEY}'"))
                .update("INSERT INTO ch.events (id) VALUES (1)")
                .warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9032", "NO_SUCH_KEY");
  }
}
