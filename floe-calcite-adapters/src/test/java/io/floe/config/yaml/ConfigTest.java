package io.floe.config.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.config.Entity;
import io.floe.config.FloeConfig;
import io.floe.config.FloeUrl;
import io.floe.config.Mask;
import io.floe.config.NameStyle;
import io.floe.config.Schema;
import io.floe.config.WriteMode;
import io.floe.config.option.Options;
import io.floe.config.option.Severity;
import io.floe.error.FloeException;
import io.floe.source.driver.VendorList;
import io.floe.source.vendor.Vendors;
import io.floe.sql.pushdown.CalciteDialect;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
  private static final VendorList VENDORS = Vendors.all(CalciteDialect::of);
  private static final String FILE =
      """
      version: "0.2"
      credentials:
        warehouse: { user: loader, password: "${CH_PASSWORD}" }
      connections:
        odbc:
          odbc:
            connection_string: "Driver={PostgreSQL Unicode};Uid=etl;Pwd=${DB_PASSWORD}"
        ch:
          clickhouse:
            url: http://localhost:8123
            credentials: warehouse
      entities:
        - name: events
          sink:
            accepted:
              format: clickhouse
              clickhouse: { connection: ch, table: events }
          policy: { severity: reject }
          schema:
            primary_key: [id]
            columns:
              - { name: id, type: int64 }
              - { name: email, type: string, nullable: false, unique: true }
      """;

  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, String> environment =
      new HashMap<>(Map.of("CH_PASSWORD", "ch-secret", "DB_PASSWORD", "db-secret"));
  private final Properties properties = new Properties();

  private FloeConfig read(byte[] content) throws IOException {
    Path file =
        Files.write(
            Files.createDirectories(folder.resolve("My Loads")).resolve("floe.yml"), content);
    return ConfigReader.of(FloeUrl.parse("jdbc:floe:" + file, properties), environment)
        .read(VENDORS, warning -> warnings.add(warning.getMessage()));
  }

  private FloeConfig read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  private static ConnectionString odbc(FloeConfig config) {
    return ((ConnectionConfig.Odbc) config.connections().get("odbc")).connectionString();
  }

  @Test
  void readsAFileAndItsDefaults() throws IOException {
    FloeConfig config = read(FILE);

    assertThat(config.report().path().orElseThrow()).isEqualTo(folder.resolve("My Loads/report"));
    assertThat(odbc(config).reveal())
        .isEqualTo("Driver={PostgreSQL Unicode};Uid=etl;Pwd=db-secret");
    assertThat(config.entities())
        .singleElement()
        .satisfies(
            entity -> {
              assertThat(entity.options().severity()).isEqualTo(Severity.REJECT);
              Schema schema = entity.rules().schema();
              assertThat(schema.columns())
                  .map(column -> column.name() + " " + column.type() + " " + column.nullable())
                  .containsExactly("id INT64 true", "email STRING false");
              assertThat(schema.keys()).containsExactly(List.of("email"), List.of("id"));
              assertThat(entity.sink().mode()).isEqualTo(WriteMode.OVERWRITE);
            });
    assertThat(
            read(FILE.replace("policy: { severity: reject }", ""))
                .entities()
                .get(0)
                .options()
                .severity())
        .isEqualTo(Severity.ABORT);
    assertThat(warnings).isEmpty();
    assertThat(config.toString()).doesNotContain("secret");
    assertThat(config.redactor().redact("db-secret and ch-secret")).isEqualTo("*** and ***");
  }

  @Test
  void readsAFileAsPeopleSaveIt() throws IOException {
    List<Entity> clean = read(FILE).entities();
    String typed =
        "# Größe\n---\n"
            + FILE.replace("\"0.2\"", "0.2")
                .replace("reject", "Reject")
                .replace("int64", "INT_64")
                .replace("- { name: id,", "- &first { name: id,")
                .replace("{ name: email,", "{ <<: *first, name: email,")
                .replace("false", "No");

    for (byte[] saved :
        List.of(
            ("\uFEFF" + typed.replace("\n", "\r\n")).getBytes(UTF_8),
            typed.getBytes(StandardCharsets.UTF_16))) {
      assertThat(read(saved).entities()).usingRecursiveComparison().isEqualTo(clean);
    }
    assertThatThrownBy(() -> read(typed.getBytes(ISO_8859_1)))
        .hasMessageContaining("Save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          nullable:              | nulable:                    | line 23, entities[0].schema.columns[1].nulable: unknown key nulable. Did you mean nullable?
          severity: reject       | severity: rejekt            | line 18, entities[0].policy.severity: unknown value 'rejekt'. Did you mean reject?
          type: int64            | type: int65                 | line 22, entities[0].schema.columns[0].type: unknown type 'int65'. Did you mean int64?
          type: int64            | type: int64, type: int8     | line 22, entities[0].schema.columns[0].type: duplicate key
          type: int64            | type: int64, nullable: true | a primary key column cannot be nullable
          [id]                   | [idd]                       | line 20, entities[0].schema.primary_key[0]: the column idd is not declared
          [id]                   | []                          | the key is empty
          [id]                   | id                          | expected a list
          name: email            | name: id                    | declared twice
          connection: ch         | connection: odbc            | unknown ClickHouse connection 'odbc'
          , table: events        | ``                          | line 17, entities[0].sink.accepted.clickhouse: table is missing
          credentials: warehouse | credentials: warehose       | Did you mean warehouse?
          `  ch:`                | `  floe:`                   | line 8, connections.floe: the name 'floe' is reserved
          connection_string:     | settings:                   | settings apply to ClickHouse only
          http://localhost       | localhost                   | line 10, connections.ch.clickhouse.url: not an HTTP URL
          credentials: warehouse | ca_file: ca.pem | ca_file needs an https URL
          credentials: warehouse | timeout: soon | not a duration
          credentials: warehouse | compression: zip | auto, none, lz4, zstd
          table: events          | table: "{{nope}}"           | line 17, entities[0].sink.accepted.clickhouse.table. The variable {{nope}} is not set
          table: events          | table: e, settings: {async_insert: 1} | async_insert = 1 is refused
          format: clickhouse     | format: parquet             | the format parquet is not supported
          severity: reject | max_rejected_ratio: 5 | not a ratio
          `{ name: email,` | `{ name: email, width: 3,` | Floe's key width
          format: clickhouse | merge: {} | merge needs the write_mode
          primary_key: [id] | unique_keys: [] | the list is empty
          primary_key: [id] | mismatch: {extra_columns: drop} | ignore, reject_file
          primary_key: [id] | checks: [{name: unique, expression: x}] | a built-in rule is named unique
          policy: { severity: reject } | pii: {columns: [{name: email, strategy: hash}]} | unique or part of a key
          policy: { severity: reject } | pii: {columns: [{name: mail, strategy: hash}]} | Did you mean email?
          policy: { severity: reject } | pii: {columns: [{name: email, strategy: tokenize}]} | tokenize is not supported
          policy: { severity: reject } | source: {format: csv, path: in.csv} | the format csv is not supported
          version: "0.2"         | storages: {}                | line 1, storages: Floe's key storages is not supported
          version: "0.2"         | ``                          | version is missing
          `    policy`           | `  policy`                  | line 18
          """)
  void aMistakeNamesItsLineAndKey(String from, String to, String told) {
    assertThatThrownBy(() -> read(FILE.replace(from, to)))
        .isInstanceOf(FloeException.class)
        .hasMessageContainingAll("floe.yml", told);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type: int64                   | strategy: hash                        | hash needs a string column
          type: string, nullable: false | strategy: nullify                     | cannot go with nullable: false
          type: string                  | strategy: mask                        | mask_pattern is missing
          type: string                  | strategy: mask, mask_pattern: xxx     | no {firstN} or {lastN}
          type: string                  | strategy: hash, redact_value: x       | belongs to the strategy redact
          """)
  void aMaskMustSuitItsColumn(String column, String strategy, String told) {
    String file =
        FILE.replace("type: string, nullable: false, unique: true", column)
            + "    pii: { columns: [{ name: email, "
            + strategy
            + " }] }";
    assertThatThrownBy(() -> read(file)).hasMessageContainingAll("line 24", told);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          merge_scd1 | ignore_columns: [id]                   | part of the primary key
          merge_scd1 | compare_columns: [email, email]        | is repeated
          merge_scd1 | scd2: {}                               | needs the write_mode merge_scd2
          merge_scd2 | scd2: { valid_to_column: email }       | clashes
          merge_scd2 | scd2: { current_flag_column: " " }     | blank
          """)
  void mergeOptionsMustSuitTheMode(String mode, String merge, String told) {
    String file =
        FILE.replace("sink:", "sink:\n      write_mode: " + mode)
            .replace("format: clickhouse", "merge: { " + merge + " }");
    assertThatThrownBy(() -> read(file)).hasMessageContaining(told);
  }

  @ParameterizedTest
  @CsvSource({
    "HTTPStatus2xx, http_status2xx, httpStatus2xx",
    "' Unit  Price (€)', unit_price, unitPrice",
    "orderID, order_id, orderId",
    "a1B, a1_b, a1B"
  })
  void namesAreNormalisedAsInFloe(String name, String snake, String camel) {
    assertThat(List.of(NameStyle.SNAKE_CASE.apply(name), NameStyle.CAMEL_CASE.apply(name)))
        .containsExactly(snake, camel);
  }

  @ParameterizedTest
  @CsvSource({
    "{first2}**{last4}, 😀23456789, 😀2**6789",
    "{first2}**{last4}, 12345, 1**2345",
    "$1{last4}, ab, $1ab"
  })
  void aMaskCountsCodePoints(String pattern, String value, String masked) {
    byte[] bytes = value.getBytes(UTF_8);
    assertThat(new Mask(Mask.Strategy.MASK, pattern).apply(bytes, bytes.length)).isEqualTo(masked);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*hunter2",
        "ab,hunter2",
        "!hunter2 x",
        "!a!hunter2 x",
        "\"\\hunter2\"",
        "[hunter2",
        "@hunter2",
        "{hunter2: 1}"
      })
  void aPasswordThatBreaksTheYamlIsNotShown(String password) {
    assertThatThrownBy(() -> read(FILE.replace("\"${CH_PASSWORD}\"", password)))
        .hasMessageContaining("line 3")
        .hasMessageNotContaining("unter2")
        .hasNoCause();
  }

  @Test
  void variablesComeFromPropertiesThenTheEnvironmentAndAreReplacedOnce() throws IOException {
    Files.writeString(folder.resolve("vars.yml"), "a: file\nb: file\n");
    properties.put("DB_PASSWORD", "${CH_PASSWORD}");
    String text =
        FILE.replace("Uid=etl", "Uid={{a}}-{{ b }}-$${c}")
            + "env: { file: ../vars.yml, vars: { a: vars } }\n"
            + "report: { path: '{{config_dir}}/out' }";

    FloeConfig config = read(text);

    assertThat(odbc(config).get("uid")).contains("vars-file-${c}");
    assertThat(odbc(config).get("pwd")).contains("${CH_PASSWORD}");
    assertThat(config.report().path().orElseThrow()).isEqualTo(folder.resolve("My Loads/out"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Pwd=${DB_PASSWORD}   | plain=      | Pwd=plain=
          Pwd=${DB_PASSWORD}   | a;Uid=root} | Pwd={a;Uid=root}}}
          Pwd={${DB_PASSWORD}} | a};b        | Pwd={a}};b}
          """)
  void aVariableStaysInsideItsOdbcAttribute(String written, String password, String sent)
      throws IOException {
    environment.put("DB_PASSWORD", password);

    ConnectionString string = odbc(read(FILE.replace("Pwd=${DB_PASSWORD}", written + ";")));

    assertThat(string.reveal()).endsWith("Uid=etl;" + sent);
    assertThat(string.get("pwd")).contains(password);
  }

  @Test
  void anUnsetVariableFailsOnlyItsConnection() throws IOException {
    environment.remove("CH_PASSWORD");

    FloeConfig config = read(FILE);

    assertThat(((ConnectionConfig.Unresolved) config.connections().get("ch")).reason())
        .hasMessageContainingAll("${CH_PASSWORD}", "line 3");
    assertThat(config.connections().get("odbc")).isInstanceOf(ConnectionConfig.Odbc.class);
  }

  @Test
  void warnsOnceOfWrittenSecretsAndOfAnUnusedLogin() throws IOException {
    properties.putAll(Map.of("user", "someone", "password", "unused-secret"));

    read(
        FILE.replace("${CH_PASSWORD}", "written-secret")
            .replace("${DB_PASSWORD}", "written-secret")
            .replace("etl", "${user}"));

    assertThat(warnings)
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .contains("FLOE-9001", "credentials.warehouse.password", "connection_string")
                    .doesNotContain("-secret"),
            second ->
                assertThat(second)
                    .contains("FLOE-9002", "The password given")
                    .doesNotContain("-secret"));
  }

  @Test
  void refusesFilesThatAreTooLargeOrDeep() {
    String bomb =
        IntStream.range(1, 30)
            .mapToObj(i -> "a%s: &a%1$s [*a%2$s, *a%2$s, *a%2$s]".formatted(i, i - 1))
            .collect(joining("\n", "a0: &a0 [x]\n", ""));

    assertThatThrownBy(() -> read(bomb)).hasMessageContaining("aliases");
    assertThatThrownBy(() -> read("a: &a [*a]")).hasMessageContaining("aliases");
    assertThatThrownBy(() -> read("[".repeat(100_000))).hasMessageContaining("at most 64 deep");
    assertThatThrownBy(() -> read("#".repeat(5 << 20))).hasMessageContaining("4 MB");
    assertThatThrownBy(() -> read("# nothing")).hasMessageContaining("empty");
  }

  @Test
  void readsAResourceWhosePathsStartAtTheWorkingFolder() {
    FloeConfig config =
        ConfigReader.of(FloeUrl.parse("jdbc:floe:classpath:/least.yml", properties), environment)
            .read(VENDORS, warning -> {});

    assertThat(config.report().path().orElseThrow()).isEqualTo(Path.of("report").toAbsolutePath());
  }

  @Test
  void aUrlKeepsItsPathAndDecodesItsParameters() {
    properties.put("a", "property");

    assertThat(
            FloeUrl.parse(
                "jdbc:floe:C:\\My Loads\\100%.yml?a=x+y%26z&floe.severity=warn", properties))
        .isEqualTo(
            new FloeUrl("C:\\My Loads\\100%.yml", Map.of("a", "x+y&z", "floe.severity", "warn")));
    assertThatThrownBy(() -> FloeUrl.parse("jdbc:floe:a.yml?password=hunter2%", properties))
        .hasMessageContaining("%25")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({"1GiB, 1073741824", "512 mb, 512000000", "1.5G, 1500000000", "16777216, 16777216"})
  void aMemoryLimitTakesUnits(String text, long bytes) {
    assertThat(Options.NONE.with("Floe.Memory_Limit", text, "SET").memoryLimit()).isEqualTo(bytes);
  }
}
