package io.floe.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dates and numbers as old systems keep them. */
class OldValuesTest extends SceneTest {
  private static final String COPY = "INSERT INTO ch.events SELECT * FROM pg.orders";

  private Client connect(String column, String keys) throws Exception {
    return scene.connect(
        Scene.entity(
            "write_mode: append",
            "policy: { severity: reject }, schema: { columns: [{ name: v, "
                + column
                + " }] }"
                + keys));
  }

  /**
   * After the source's type, the column's keys and the target's type come pairs of a value and what
   * ClickHouse prints.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
 text | type: date, format: dd/MM/yyyy | Date32 | 09/02/2024=2024-02-09; 29/02/2024 =2024-02-29; 31/02/2024=cast_error; 29/02/2023=cast_error; 9/2/2024=cast_error; 09/02/24=cast_error; 2024-02-09=cast_error; =cast_error
 text | type: date, format: [d.M.yyyy, dd-MMM-yy] | Date32 | 9.2.2024=2024-02-09; 09-FEB-24=2024-02-09; 09-dec-24=2024-12-09; 09-İan-24=cast_error
 int | type: date, format: yyyyMMdd, null_values: [0, 99999999] | Date32 | 20240209=2024-02-09; 0=\\N; 99999999=\\N; 20240231=cast_error; 240209=cast_error; -20240209=cast_error
 numeric(10, 2) | type: date, format: ddMMyyyy | Date32 | 1022024=2024-02-01; 11022024=2024-02-11; 1022024.5=cast_error
 float8 | type: date, format: yyyyDDD | Date32 | 2024060=2024-02-29; 2023366=cast_error
 int | type: time, format: HHmmss | String | 930=00:09:30; 0=00:00:00; 235959=23:59:59; 236000=cast_error
 bigint | type: datetime, format: yyyyMMddHHmmssSSS | DateTime64(3, 'UTC') | 20240209101112345=2024-02-09 10:11:12.345
 text | type: datetime, format: ['M/d/yyyy h:mm a', M/d/yyyy, 'M/d/yyyy HH:mmXXX'] | DateTime('UTC') | 2/9/2024 12:05 am=2024-02-09 00:05:00; 2/9/2024=2024-02-09 00:00:00; 2/9/2024 10:00+02:00=2024-02-09 08:00:00
 text | type: date, format: 'dd.MM.yyyy HH:mm' | Date | 09.02.2024 00:00=2024-02-09; 09.02.2024 10:00=cast_error
 date | type: date, format: dd/MM/yyyy, null_values: [1900-01-01] | Date32 | 2024-02-09=2024-02-09; 1900-01-01=\\N
 text | type: decimal, decimal_separator: ',', grouping_separator: . | Decimal(12, 2) | 1.234,50=1234.5; -1.234.567=-1234567; 1234,5=1234.5; ,5=0.5; 1.234,50-=-1234.5; 1.5=cast_error; 0.123=cast_error; 12.34,5=cast_error; 1.2345=cast_error; 1,234.50=cast_error; -1-=cast_error; ,=cast_error; 1,234=cast_error
 text | type: float64, decimal_separator: ',' | Float64 | 1,5E3=1500; 1.5=cast_error; NaN=nan
 text | type: int64, grouping_separator: ' ' | Int64 | 1 234=1234; 1\u00a0234\u202f567=1234567; 12 34=cast_error
 numeric | type: decimal, decimal_separator: ',', grouping_separator: . | Decimal(12, 3) | 1.234=1.234
 int | type: int32, null_values: [-1] | Int32 | -1=\\N; 1=1
 text | type: string, trim: true, null_values: ['', '-'] | String | - =\\N; =\\N; --=--
 date | type: date, out_of_range: clamp | Date | 9999-12-31=2149-06-06; 0001-01-01=1970-01-01; 2024-02-09=2024-02-09; infinity=cast_error
 date | type: date, out_of_range: set_null | Date32 | 9999-12-31=\\N; 2299-12-31=2299-12-31
 timestamp | type: datetime, out_of_range: clamp | DateTime('UTC') | 9999-12-31 23:59:59.9=2106-02-07 06:28:15; 1753-01-01=1970-01-01 00:00:00
 text | type: date, format: dd.MM.yyyy, out_of_range: clamp | Date | 31.12.9999=2149-06-06; 31.02.9999=cast_error; 99.99.9999=cast_error
 """)
  void aValueIsReadAsDeclaredOrRejected(String type, String column, String target, String pairs)
      throws Exception {
    Map<String, String> values = Splitter.on("; ").withKeyValueSeparator('=').split(pairs);
    scene.source(
        "jdbc_pg",
        "CREATE TABLE orders (id serial, v %s); INSERT INTO orders (v) VALUES ('%s')"
            .formatted(type, String.join("'), ('", values.keySet())));
    scene.createEvents("id Int32, v Nullable(" + target + ")");
    Client floe = connect(column, "");
    for (String source : List.of("pg", "jdbc_pg")) {
      scene.clickHouse("TRUNCATE TABLE $db.events");
      floe.update(COPY.replace("pg.", source + ".") + " SETTINGS floe.run_id = '" + source + "'");
      List<String> outcomes = new ArrayList<>(scene.events("*"));
      outcomes.addAll(
          floe.rows(
              "SELECT row_index + 1, JSON_VALUE(errors, '$[0].rule') FROM floe.rejected WHERE run_id = '"
                  + source
                  + "'"));
      assertThat(outcomes)
          .as(source)
          .containsExactlyInAnyOrderElementsOf(
              Streams.mapWithIndex(
                      values.values().stream(), (outcome, index) -> (index + 1) + "|" + outcome)
                  .toList());
    }
  }

  @Test
  void aRejectShowsTheValueAsReadAndNamesTheFormat() throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT 20240231 AS v");
    scene.createEvents("v Date");
    Client floe = connect("type: date, format: [yyyyMMdd, ddMMyy]", "");
    floe.update(COPY);
    assertThat(floe.row("SELECT row_data, errors FROM floe.rejected"))
        .contains("\"20240231\"", "in the format yyyyMMdd or ddMMyy");
  }

  @Test
  void theSourcesOptionCoversEveryColumnAndCountsWarnings() throws Exception {
    scene.postgres(
        "CREATE TABLE orders (v, w, t) AS VALUES (date '2024-01-01', date '9999-12-31', timestamp '9999-12-31'), ('9999-12-31', '9999-12-31', '2024-01-01')");
    scene.createEvents("v Date, w Date32, t DateTime64(9, 'UTC')");
    Client floe =
        connect(
            "type: date, out_of_range: reject", ", source: { options: { out_of_range: clamp } }");
    assertThat(floe.update(COPY).warnings())
        .anyMatch(
            warning -> warning.contains("out_of_range(w) in 1 row, out_of_range(t) in 1 row"));
    assertThat(scene.events("*"))
        .containsExactly("2024-01-01|2299-12-31|2262-04-11 23:47:15.999999999");
    assertThat(floe.row("SELECT rejected_total, warnings_total FROM floe.last_run"))
        .isEqualTo("1|2");
  }

  @Test
  void aWatermarkWithAFormatLosesNoRow() throws Exception {
    scene.postgres("CREATE TABLE orders (id, v) AS VALUES (1, '31.01.2024')");
    scene.createEvents("id Int32, v Date");
    Client floe =
        scene.connect(
            Scene.entity(
                "write_mode: append",
                "source: { odbc: { connection: pg, query: SELECT * FROM orders } }, incremental_mode: row, watermark: { column: v }, schema: { primary_key: [id], columns: [{ name: id, type: int32 }, { name: v, type: date, format: dd.MM.yyyy }] }"));
    floe.rows("CALL floe.run()");
    scene.postgres("INSERT INTO orders VALUES (2, '01.02.2024'), (3, '30.01.2024')");
    floe.rows("CALL floe.run()");
    assertThat(scene.events("*")).containsExactly("1|2024-01-31", "2|2024-02-01");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
 type: date, format: YYYY-MM-dd            | yyyy is the year
 type: date, format: yyyy-mm-dd            | MM the month
 type: date, format: yyyy-MM-DD            | dd the day
 type: date, format: yyyyMM                | a whole date
 type: datetime, format: 'yyyyMMdd hh:mm'  | HH the hour
 type: time, format: yyyyMMddHHmm          | a time of day alone
 type: date, format: ddMMjjjj              | is not a pattern
 type: date, format: []                    | empty
 type: string, format: yyyyMMdd            | type is string
 type: date, decimal_separator: ','        | type is date
 type: int32, out_of_range: clamp          | type is int32
 type: decimal, grouping_separator: .      | also the decimal separator
 type: decimal, decimal_separator: comma   | one character
 type: date, out_of_range: nearest         | set_null
 """)
  void aKeyThatCannotWorkIsRefused(String column, String words) {
    assertThat(Client.refusal(1003, () -> connect(column, "")).getMessage()).contains(words);
  }
}
