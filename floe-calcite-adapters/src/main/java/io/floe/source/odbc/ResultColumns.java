package io.floe.source.odbc;

import com.google.common.base.Ascii;
import io.floe.source.driver.DescribedColumn;
import java.util.List;
import java.util.stream.IntStream;

/** Asks a driver what columns a query would have. */
final class ResultColumns {
  private static final short DESC_UNSIGNED = 8;
  private static final short DESC_TYPE_NAME = 14;
  private static final short NAME_CAPACITY = 1024;

  private ResultColumns() {}

  static List<DescribedColumn> of(OdbcStatement statement, String query) {
    long handle = statement.prepare(query);
    short[] count = new short[1];
    // psqlODBC reports a missing table only here.
    statement.check("SQLNumResultCols", Odbc.SQLNumResultCols(handle, count));
    return IntStream.rangeClosed(1, count[0])
        .mapToObj(column -> describe(statement, handle, (short) column))
        .toList();
  }

  private static DescribedColumn describe(OdbcStatement statement, long handle, short column) {
    short[] name = new short[NAME_CAPACITY + 1];
    short[] type = new short[1];
    long[] size = new long[1];
    short[] scale = new short[1];
    statement.check(
        "SQLDescribeCol",
        Odbc.SQLDescribeColW(
            handle, column, name, NAME_CAPACITY, new short[1], type, size, scale, new short[1]));
    short[] typeName = new short[NAME_CAPACITY + 1];
    long[] unsigned = new long[1];
    statement.check(
        "SQLColAttribute",
        Odbc.SQLColAttributeW(
            handle, column, DESC_TYPE_NAME, typeName, NAME_CAPACITY, new short[1], new long[1]));
    statement.check(
        "SQLColAttribute",
        Odbc.SQLColAttributeW(
            handle, column, DESC_UNSIGNED, new short[1], (short) 0, new short[1], unsigned));
    return new DescribedColumn(
        Odbc.text(name),
        type[0],
        Ascii.toLowerCase(Odbc.text(typeName)),
        size[0],
        scale[0],
        unsigned[0] != 0);
  }
}
