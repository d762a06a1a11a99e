package io.floe.sql.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.source.Dialect;
import io.floe.source.driver.Product;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.LocalDate;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The SQL for databases that no test can run. */
class CalciteDialectTest {
  private static Dialect of(String product) {
    return CalciteDialect.of(new Product(product, "16.0", "\"", "shop", "", true, true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      Microsoft SQL Server | [a]]"`b]   | SELECT TOP (5) c FROM f                 | '2024-02-29'
      Oracle               | "a]""`b"   | SELECT c FROM f FETCH NEXT 5 ROWS ONLY  | TO_DATE('2024-02-29', 'YYYY-MM-DD')
      DB2/LINUXX8664       | "a]""`b"   | SELECT c FROM f FETCH NEXT 5 ROWS ONLY  | DATE '2024-02-29'
      Snowflake            | "a]""`b"   | SELECT c FROM f LIMIT 5                 | DATE '2024-02-29'
      MySQL                | `a]"``b`   | SELECT c FROM f LIMIT 5                 | DATE '2024-02-29'
      Unheard of           | "a]""`b"   |                                         |
      """)
  void namesLimitsAndDatesAreTheProductsOwn(
      String product, String name, String limited, String date) {
    Dialect dialect = of(product);

    assertThat(dialect.identifier("a]\"`b")).isEqualTo(name);
    assertThat(dialect.limited("c", "f", 5)).isEqualTo(Optional.ofNullable(limited));
    assertThat(dialect.literal(new Column("d", ColumnType.DATE, true), LocalDate.of(2024, 2, 29)))
        .isEqualTo(Optional.ofNullable(date));
  }

  /** Oracle takes an empty text for NULL, and whether a backslash escapes is not known. */
  @ParameterizedTest
  @ValueSource(strings = {"", "a\\", "it's", "é", "a\n"})
  void aTextThatADatabaseMightMisreadIsNotSent(String text) {
    assertThat(of("Oracle").literal(Column.text("v"), text)).isEmpty();
  }
}
