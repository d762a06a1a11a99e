package io.floe.gate.cast;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.config.DeclaredType;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.ColumnType;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value must fit its declared type as well as the target's. */
class DeclaredTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT8     | Int64   | 127                 | 127
          INT8     | Int64   | 128                 | FAILED
          UINT64   | String  | 18446744073709551615 | 18446744073709551615
          UINT16   | Int64   | -1                  | FAILED
          INT32    | String  | +007                | 7
          FLOAT64  | Int64   | 1e3                 | 1000
          FLOAT32  | Float64 | 0.1                 | 0.1
          FLOAT32  | Float64 | 1e39                | FAILED
          FLOAT32  | Float32 | 0.123456789012      | 0.12345679 ROUNDED
          DECIMAL  | Float64 | nan                 | FAILED
          BOOLEAN  | Int64   | TRUE                | 1
          DATE     | String  | 2024-2-9 00:00      | 2024-02-09
          DATE     | String  | 2024-02-09 10:00    | FAILED
          DATETIME | String  | 2024-02-09T10:00Z   | 2024-02-09 10:00:00
          DATETIME | String  | 2024-02-09 10:00 pm | FAILED
          DATETIME | String  | 2024-02-09 24:00    | FAILED
          STRING   | Int64   | 12                  | 12
              TIME     | String  | 9:05                   | 09:05:00
              TIME     | String  | 36672500000000         | 10:11:12.5
              TIME     | String  | 101112                 | FAILED
              TIME     | String  | 24:00:00               | FAILED
          """)
  void castsThroughBoth(DeclaredType declared, String target, String text, String expected) {
    ColumnType type =
        Map.of(
                "Int64",
                ColumnType.signed(64),
                "String",
                ColumnType.TEXT,
                "Float64",
                ColumnType.FLOAT64,
                "Float32",
                ColumnType.FLOAT32)
            .get(target);
    Cell cell = new Cell();
    cell.setText(text);

    CastOutcome outcome = Cast.to(declared, type).andThen(Cast.to(type)).apply(cell);

    assertThat(
            outcome == CastOutcome.FAILED
                ? "FAILED"
                : CellText.of(cell) + (outcome == CastOutcome.EXACT ? "" : " " + outcome))
        .isEqualTo(expected);
  }
}
