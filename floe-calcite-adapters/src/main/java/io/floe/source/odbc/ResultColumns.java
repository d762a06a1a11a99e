package io.floe.source.odbc;

import com.google.common.base.Ascii;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.driver.SqlText;
import java.util.List;
import java.util.stream.IntStream;

/** Asks a driver for the columns of a statement's result. */
record ResultColumns(OdbcStatement statement, long handle, TextWidth width) {
  private static final short DESC_UNSIGNED = 8;
  private static final short DESC_TYPE_NAME = 14;
  private static final short NAME_CAPACITY = 1024;

  private interface DescribeCol {
    short call(
        long statement,
        short column,
        byte[] name,
        short capacity,
        short[] length,
        short[] type,
        long[] size,
        short[] scale,
        short[] nullable);
  }

  private interface ColAttribute {
    short call(
        long statement,
        short column,
        short field,
        byte[] text,
        short bytes,
        short[] length,
        long[] number);
  }

  /** Of a query that has not run. Some drivers know its columns only once it has. */
  List<DescribedColumn> of(String query, boolean preparesTwice) {
    try {
      statement.prepare(query);
      if (preparesTwice) {
        statement.prepare(query);
      }
      if (count() > 0 || !SqlText.onlyReads(query)) {
        return all();
      }
    } catch (FloeException e) {
      if (e.code() != ErrorCode.SOURCE_FAILED || !SqlText.onlyReads(query)) {
        throw e;
      }
    }
    statement.execute(query);
    return all();
  }

  int count() {
    short[] count = new short[1];
    // psqlODBC reports a missing table only here.
    statement.check("SQLNumResultCols", Odbc.SQLNumResultCols(handle, count));
    return count[0];
  }

  /** Without the name and the sign of its type, which cost some drivers a query. */
  DescribedColumn briefly(int column) {
    byte[] name = TextWidth.buffer(NAME_CAPACITY);
    short[] type = new short[1];
    long[] size = new long[1];
    short[] scale = new short[1];
    statement.check(
        "SQLDescribeCol",
        width
            .<DescribeCol>choose(Odbc::SQLDescribeCol, Odbc::SQLDescribeColW)
            .call(
                handle,
                (short) (column + 1),
                name,
                NAME_CAPACITY,
                new short[1],
                type,
                size,
                scale,
                new short[1]));
    return new DescribedColumn(width.decode(name), type[0], "", size[0], scale[0], false);
  }

  private List<DescribedColumn> all() {
    return IntStream.range(0, count()).mapToObj(this::fully).toList();
  }

  /** A driver that will not say leaves the type with no name, and perhaps unsigned. */
  private DescribedColumn fully(int column) {
    DescribedColumn brief = briefly(column);
    ColAttribute attribute = width.choose(Odbc::SQLColAttribute, Odbc::SQLColAttributeW);
    byte[] typeName = TextWidth.buffer(NAME_CAPACITY);
    long[] unsigned = {1};
    short number = (short) (column + 1);
    attribute.call(
        handle, number, DESC_TYPE_NAME, typeName, NAME_CAPACITY, new short[1], new long[1]);
    attribute.call(
        handle, number, DESC_UNSIGNED, TextWidth.buffer(0), (short) 0, new short[1], unsigned);
    return new DescribedColumn(
        brief.name(),
        brief.type(),
        Ascii.toLowerCase(width.decode(typeName)),
        brief.size(),
        brief.scale(),
        (int) unsigned[0] != 0);
  }
}
