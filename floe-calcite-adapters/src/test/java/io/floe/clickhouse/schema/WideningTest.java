package io.floe.clickhouse.schema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideningTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      Int32                       | Int16                | Int32
      UInt32                      | Int8                 | Int64
      Int64                       | UInt64               | Int128
      Nullable(UInt8)             | UInt16               | Nullable(UInt16)
      Int64                       | Decimal(4, 2)        | Decimal(21, 2)
      Decimal(6, 2)               | Decimal(5, 4)        | Decimal(8, 4)
      Decimal(20, 0)              | UInt64               | Decimal(20, 0)
      Decimal(60, 0)              | Decimal(76, 30)      | Decimal(60, 0)
      Float32                     | Float32              | Float32
      Float32                     | Float64              | Float64
      Int32                       | Float32              | Float64
      Int64                       | Float64              | Int64
      Decimal(6, 2)               | Float64              | Decimal(6, 2)
      Date                        | Date32               | Date32
      Date32                      | DateTime64(3, 'UTC') | DateTime64(3, 'UTC')
      DateTime('Asia/Tokyo')      | DateTime64(6, 'UTC') | DateTime64(6, 'Asia/Tokyo')
      DateTime64(9)               | DateTime64(6, 'UTC') | DateTime64(9)
      DateTime64(0, 'UTC')        | Date32               | DateTime64(0, 'UTC')
      LowCardinality(String)      | String               | LowCardinality(String)
      UUID                        | String               | UUID
      Array(Int8)                 | Array(Int64)         | Array(Int8)
      """)
  void aTypeWidensOnlyWhereNoValueCanChange(String current, String wanted, String expected) {
    assertThat(Widening.of(current, wanted, false)).isEqualTo(expected);
  }
}
