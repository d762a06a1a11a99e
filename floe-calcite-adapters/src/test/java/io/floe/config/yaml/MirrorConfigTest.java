package io.floe.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floe.config.DeclaredType;
import io.floe.config.Entity;
import io.floe.config.FloeConfig;
import io.floe.config.FloeUrl;
import io.floe.config.Mirror;
import io.floe.config.Schema;
import io.floe.config.sync.Glob;
import io.floe.source.vendor.Vendors;
import io.floe.sql.pushdown.CalciteDialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirrorConfigTest {
  private static final String FILE =
      """
      version: "0.2"
      connections:
        odbc: { odbc: { connection_string: DSN=erp } }
        ch: { clickhouse: { url: "http://warehouse" } }
      """;
  private static final String MIRROR =
      "mirrors:\n  - { name: erp, from: { connection: odbc }, to: { connection: ch },\n      %s }\n";
  private static final String DELETING =
      "{ name: %s, source: { odbc: { connection: odbc, query: '%s' } }, schema: { primary_key: [id], columns: [{ name: id, type: int }] },"
          + " sink: { write_mode: merge_scd1, accepted: { clickhouse: { connection: ch, table: t }, merge: { on_missing: delete } } } }";

  @TempDir Path folder;

  private FloeConfig read(String rest) throws IOException {
    Path file = Files.writeString(folder.resolve("floe.yml"), FILE + rest);
    return ConfigReader.of(FloeUrl.parse("jdbc:floe:" + file, new Properties()), Map.of("DAY", "1"))
        .read(Vendors.all(CalciteDialect::of), warning -> {});
  }

  private Entity orders(String keys, String... key) throws IOException {
    Mirror mirror = read(MIRROR.formatted(keys)).mirrors().get(0);
    return mirror
        .template()
        .apply(
            new Mirror.Table(
                "orders",
                mirror.named().keySet().stream().findFirst(),
                Map.of(
                    "ID",
                    DeclaredType.INT32,
                    "email",
                    DeclaredType.STRING,
                    "at",
                    DeclaredType.DATETIME),
                List.of(key)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                                                                           | ID | MERGE_SCD1 DELETE
      ''                                                                                                           |    | OVERWRITE KEEP
      defaults: { sink: { write_mode: merge_scd2, accepted: { merge: { on_missing: keep } } } }                    | ID | MERGE_SCD2 KEEP
      defaults: { sink: { write_mode: merge_scd2, accepted: { merge: { on_missing: keep } } } }                    |    | OVERWRITE KEEP
      defaults: { sink: { accepted: { merge: { on_missing: mark } } } }, tables: { orders: { sink: { write_mode: append } } } | ID | APPEND KEEP
      tables: { orders: { schema: { primary_key: [EMAIL] } } }                                                     |    | MERGE_SCD1 DELETE
      tables: { orders: { schema: { primary_key: null } } }                                                        | ID | OVERWRITE KEEP
      defaults: { incremental_mode: row, watermark: { column: at } }                                               | ID | MERGE_SCD1 DELETE at
      defaults: { incremental_mode: row, watermark: { column: changed } }                                          | ID | MERGE_SCD1 DELETE
      defaults: { incremental_mode: row, watermark: { column: at } }, tables: { orders: { incremental_mode: none } } | ID | MERGE_SCD1 DELETE
      defaults: { incremental_mode: row, watermark: { column: changed } }, tables: { orders: { watermark: { column: at } } } | ID | MERGE_SCD1 DELETE at
      """)
  void aTablesKeysGoOverTheDefaultsThatFitIt(String keys, String key, String expected)
      throws IOException {
    Entity entity = key == null ? orders(keys) : orders(keys, key);

    assertThat(
            entity.sink().mode()
                + " "
                + entity.sink().merge().deletes().action()
                + entity.watermark().map(mark -> " " + mark.column()).orElse(""))
        .isEqualTo(expected);
  }

  @Test
  void aRenamedKeyStaysTheKeyAndKeepsItsType() throws IOException {
    Schema schema =
        orders(
                "tables: { orders: { schema: { columns: [{ name: order_id, source: id }] } } }",
                "ID")
            .rules()
            .schema();

    assertThat(schema.primaryKey()).containsExactly("order_id");
    assertThat(schema.columns())
        .map(column -> column.name() + " " + column.type())
        .containsExactly("order_id INT32");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      defaults: { polcy: {} }                                                     | line 7, mirrors[0].defaults.polcy: unknown key polcy. Did you mean policy?
      tables: { orders: { policy: { severity: rejct } } }                         | line 7, mirrors[0].tables.orders.policy.severity: unknown value
      tables: { orders: { source: { odbc: { query: x } } } }                      | a mirror sets this itself
      defaults: { sink: { accepted: { clickhouse: { table: one } } } }            | a prefix
      defaults: { sink: { rejected: { clickhouse: { url: 'http://a', table: r } } } } | needs a connection
      tables: { orders: { watermark: { column: at } } }                           | needs incremental_mode
      defaults: { pii: { columns: [{ name: card, strategy: mask }] } }            | mask_pattern is missing
      """,
      quoteCharacter = '"')
  void aMistakeIsFoundBeforeAnyDatabaseIsOpened(String keys, String told) {
    assertThatThrownBy(() -> read(MIRROR.formatted(keys))).hasMessageContaining(told);
  }

  @Test
  void namesDoNotClash() {
    String entity =
        "entities: [{ name: ERP.orders, sink: { accepted: { clickhouse: { connection: ch, table: t } } } }]\n";
    assertThatThrownBy(() -> read(entity + MIRROR.formatted("")))
        .hasMessageContaining("clashes with ERP.orders");
  }

  @Test
  void deletesAreRefusedWhereAKeyCouldBeMissingForAnotherReason() throws IOException {
    String plain = DELETING.formatted("a", "SELECT 1");

    assertThat(read("entities: [" + plain + "]").entities()).hasSize(1);
    assertThatThrownBy(() -> read("entities: [" + DELETING.formatted("a", "SELECT ${DAY}") + "]"))
        .hasMessageContaining("variable");
    assertThatThrownBy(
            () -> read("entities: [" + plain + ", " + DELETING.formatted("b", "SELECT 2") + "]"))
        .hasMessageContaining("shares the target");
    assertThatThrownBy(
            () ->
                read(
                    "entities: ["
                        + plain
                            .replace("delete", "keep")
                            .replace("schema:", "policy: { max_deleted_ratio: 1 }, schema:")
                        + "]"))
        .hasMessageContaining("needs sink.accepted.merge.on_missing");
  }

  @ParameterizedTest
  @CsvSource({
    "*, '', true",
    "TMP_*, tmp_1, true",
    "a*a, a, false",
    "*a*b*, xaxbx, true",
    "*b*a*, xaxbx, false",
    "a.c, abc, false",
    "*_log, _log, true"
  })
  void aStarStandsForAnyCharacters(String pattern, String name, boolean matches) {
    assertThat(new Glob(pattern).matches(name)).isEqualTo(matches);
  }
}
