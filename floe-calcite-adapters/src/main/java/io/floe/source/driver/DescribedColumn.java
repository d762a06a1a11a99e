package io.floe.source.driver;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import java.io.Serializable;
import java.util.List;

/**
 * A result's column, as a driver describes it.
 *
 * @param type ODBC's code
 * @param typeName the database's own, in lower case
 * @param size in digits or characters. It is a hint: values may be longer
 */
public record DescribedColumn(
    String name, int type, String typeName, long size, int scale, boolean unsigned)
    implements Serializable {
  /** From a row of {@link DriverMetadata#columns}. */
  public static DescribedColumn of(List<String> row) {
    String typeName = Ascii.toLowerCase(row.get(5));
    return new DescribedColumn(
        row.get(3),
        number(row.get(4)),
        typeName.replace(" unsigned", ""),
        number(row.get(6)),
        number(row.get(8)),
        typeName.contains("unsigned"));
  }

  /** The same column under another code. */
  public DescribedColumn as(int other) {
    return new DescribedColumn(name, other, typeName, size, scale, unsigned);
  }

  private static int number(String text) {
    return requireNonNullElse(Ints.tryParse(text), 0);
  }
}
