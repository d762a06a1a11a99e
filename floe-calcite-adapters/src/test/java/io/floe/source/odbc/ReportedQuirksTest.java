package io.floe.source.odbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.source.FetchFormat;
import io.floe.source.SourceColumn;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.vendor.generic.GenericTypes;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What is reported of drivers that no test can run, as far as it shows in their descriptions and
 * buffers.
 */
class ReportedQuirksTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SQL Server's VARCHAR(MAX) has no size   | 12   | varchar        | 0        | 0    | TEXT           | TEXT
      SQL Server's own timestamp code         | -155 | datetimeoffset | 34       | 7    | TIMESTAMP      | TEXT
      TINYINT may be unsigned                 | -6   | tinyint        | 3        | 0    | 16-bit INTEGER | TEXT
      Oracle refuses 64-bit integers          | -5   | bigint         | 19       | 0    | 64-bit INTEGER | TEXT
      Oracle's NUMBER is called a double      | 6    | number         | 38       | -127 | DECIMAL        | LOCAL_NUMBER
      Snowflake's text is 16 MB               | 12   | varchar        | 16777216 | 0    | TEXT           | TEXT
      a negative scale is described as 2046   | 2    | numeric        | 5        | 2046 | DECIMAL        | LOCAL_NUMBER
      """)
  void aDescriptionIsTakenWithCaution(
      String quirk, int type, String name, long size, int scale, String read, FetchFormat format) {
    SourceColumn column =
        GenericTypes.column(new DescribedColumn("v", type, name, size, scale, false), true);

    assertThat(column.column().type()).as(quirk).hasToString(read);
    assertThat(column.fetchSpec().format()).isEqualTo(format);
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, -4, 0, 70_000})
  void aLengthIsReadWhetherItHas32BitsOr64(int length) {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowBuf indicator = allocator.buffer(Long.BYTES)) {
      indicator.setLong(0, ValueReader.UNWRITTEN);
      indicator.setInt(0, length);
      assertThat(ValueReader.lengthIn(indicator)).isEqualTo(length);
      indicator.setLong(0, length);
      assertThat(ValueReader.lengthIn(indicator)).isEqualTo(length);
    }
  }
}
