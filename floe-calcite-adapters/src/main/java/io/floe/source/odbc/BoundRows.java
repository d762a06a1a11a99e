package io.floe.source.odbc;

import com.google.common.primitives.Ints;
import io.floe.batch.BufferView;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.source.driver.DescribedColumn;
import java.sql.Types;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The buffers for a result's leading short columns, or for all, which one fetch fills. If no column
 * is long it fills many rows; else one, since a block allows no SQLGetData.
 */
final class BoundRows implements AutoCloseable {
  private static final int MOST_ROWS = 1024;
  private static final int MOST_BYTES = 4 << 20;
  private static final int LONGEST_SHORT_TEXT = 4000;

  /** For a column that may be long. Most of its values are not. */
  private static final int GUESSED_BYTES = 4096;

  /** For the text of a number, a date or a UUID. */
  private static final int SCALAR_BYTES = 192;

  /** Each row's status until the driver writes it. */
  private static final short NO_STATUS = -1;

  private static final short ROW_SUCCESS = 0;
  private static final short ROW_SUCCESS_WITH_INFO = 6;

  /** What a fetch returns for rows that the buffers do not hold whole. */
  static final int MISFIT = -1;

  private final OdbcStatement statement;
  private final short[] types;
  private final int[] widths;
  private final int rows;
  private final long[] starts;
  private final Cleanup buffers;
  private final ArrowBuf values;
  private final ArrowBuf indicators;
  private final ArrowBuf fetched;
  private final ArrowBuf statuses;
  private final BufferView data;
  private final BufferView lengths;

  private BoundRows(
      OdbcStatement statement, short[] types, int[] widths, int rows, BufferAllocator allocator) {
    this.statement = statement;
    this.types = types;
    this.widths = widths;
    this.rows = rows;
    this.starts = new long[widths.length + 1];
    for (int column = 0; column < widths.length; column++) {
      starts[column + 1] = starts[column] + (long) rows * widths[column];
    }
    try (Cleanup opening = new Cleanup()) {
      values = opening.own(allocator.buffer(starts[widths.length]));
      indicators = opening.own(allocator.buffer((long) Long.BYTES * rows * widths.length));
      fetched = opening.own(allocator.buffer(Long.BYTES));
      statuses = opening.own(allocator.buffer((long) Short.BYTES * rows));
      buffers = opening.handOver();
    }
    this.data = BufferView.of(values);
    this.lengths = BufferView.of(indicators);
  }

  /** The bytes that a column's values should fit, or 0 if they may be long. */
  static int widthOf(DescribedColumn column, short type) {
    if (ValueReader.isFixed(type)) {
      return Long.BYTES;
    }
    return switch (column.type()) {
      case Types.CHAR, Types.VARCHAR, Types.BINARY, Types.VARBINARY, Odbc.WCHAR, Odbc.WVARCHAR ->
          column.size() > 0 && column.size() <= LONGEST_SHORT_TEXT
              ? 8 * ((int) column.size() / 2 + 2)
              : 0;
      case Types.NUMERIC,
          Types.DECIMAL,
          Types.INTEGER,
          Types.SMALLINT,
          Types.BIGINT,
          Types.TINYINT,
          Types.BIT,
          Types.FLOAT,
          Types.REAL,
          Types.DOUBLE,
          Types.DATE,
          Types.TIME,
          Types.TIMESTAMP,
          Odbc.GUID,
          Odbc.TIME2,
          Odbc.TIMESTAMPOFFSET ->
          SCALAR_BYTES;
      default -> 0;
    };
  }

  /**
   * Takes each column's C type and {@link #widthOf width}, and whether to bind long ones too.
   * Absent if none is bound, or a row is too wide.
   */
  static Optional<BoundRows> of(
      OdbcStatement statement,
      short[] types,
      int[] widths,
      boolean bindsLong,
      Execution execution) {
    int[] leading =
        Arrays.stream(widths)
            .takeWhile(width -> width > 0 || bindsLong)
            .map(width -> width > 0 ? width : GUESSED_BYTES)
            .toArray();
    long affordable =
        Math.min(MOST_BYTES, execution.batchBytes())
            / Math.max(1, Arrays.stream(leading).mapToLong(width -> width + Long.BYTES).sum());
    int rows = (int) Math.min(affordable, Ints.contains(widths, 0) ? 1 : MOST_ROWS);
    return leading.length == 0 || rows == 0
        ? Optional.empty()
        : Optional.of(new BoundRows(statement, types, leading, rows, execution.allocator()));
  }

  /** Returns whether the driver agrees. */
  boolean bind() {
    return statement.setBlock(rows, fetched, statuses)
        && IntStream.range(0, columns())
            .allMatch(
                column ->
                    statement.bind(
                        column,
                        types[column],
                        data.address() + starts[column],
                        widths[column],
                        lengths.address() + (long) Long.BYTES * rows * column));
  }

  int columns() {
    return widths.length;
  }

  /**
   * Returns the number of rows, which is 0 at the end, or {@link #MISFIT}. What the driver leaves
   * unwritten shows that it cannot be trusted with blocks.
   */
  int fetch() {
    fetched.setLong(0, ValueReader.UNWRITTEN);
    for (int row = 0; row < rows; row++) {
      statuses.setShort((long) Short.BYTES * row, NO_STATUS);
    }
    for (long cell = 0; cell < (long) rows * columns(); cell++) {
      lengths.setLong(cell, ValueReader.UNWRITTEN);
    }
    short result = statement.tryFetch();
    if (result != Odbc.NO_DATA
        && ((result != Odbc.SUCCESS
                && statement.reported("01004|01S01|22001|22003|07006|HYC00|HY003"))
            || (OdbcHandle.succeeded(result) && !fits()))) {
      return MISFIT;
    }
    return statement.acceptFetch(result) ? (int) fetched.getLong(0) : 0;
  }

  BufferView data() {
    return data;
  }

  long start(int column, int row) {
    return starts[column] + (long) row * widths[column];
  }

  /** In bytes, or {@link ValueReader#NULL}. */
  int length(int column, int row) {
    return (int) lengths.getLong((long) column * rows + row);
  }

  @Override
  public void close() {
    buffers.close();
  }

  private boolean fits() {
    long count = fetched.getLong(0);
    if (count < 1 || count > rows) {
      return false;
    }
    for (int row = 0; row < count; row++) {
      short status = statuses.getShort((long) Short.BYTES * row);
      if (status != ROW_SUCCESS && status != ROW_SUCCESS_WITH_INFO) {
        return false;
      }
    }
    for (int column = 0; column < columns(); column++) {
      boolean isFixed = ValueReader.isFixed(types[column]);
      for (int row = 0; row < count; row++) {
        long length = lengths.getLong((long) column * rows + row);
        // A driver that cuts a value may give the length of what is left, so a full buffer counts
        // as cut.
        if (length != Odbc.NULL_DATA
            && (isFixed
                ? length != Long.BYTES
                : length < 0 || length > widths[column] - Long.BYTES)) {
          return false;
        }
      }
    }
    return true;
  }
}
