package io.floe.source.odbc;

import io.floe.error.FloeException;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/** A forward-only statement whose every call is checked. Columns and rows count from 0. */
public final class OdbcStatement implements AutoCloseable {
  private static final int ATTR_NOSCAN = 2;
  private static final int ATTR_CURSOR_TYPE = 6;
  private static final int ATTR_ROW_STATUS_PTR = 25;
  private static final int ATTR_ROWS_FETCHED_PTR = 26;
  private static final int ATTR_ROW_ARRAY_SIZE = 27;
  private static final short NULL_TERMINATED = -3;

  private final OdbcHandle handle;
  private final boolean wide;
  private final OdbcErrors errors;

  OdbcStatement(OdbcHandle handle, boolean wide, OdbcErrors errors) {
    this.handle = handle;
    this.wide = wide;
    this.errors = errors;
  }

  /** Moves on to the result of the next of several statements. */
  public void nextResult() {
    check("SQLMoreResults", Odbc.SQLMoreResults(handle.value()));
  }

  /** Drops the current result, so that another statement can be executed. */
  void closeResult() {
    check("SQLCloseCursor", Odbc.SQLCloseCursor(handle.value()));
  }

  void execute(String sql) {
    set(ATTR_CURSOR_TYPE, 0);
    keepBraces();
    short result =
        wide
            ? Odbc.SQLExecDirectW(handle.value(), Odbc.wide(sql), NULL_TERMINATED)
            : Odbc.SQLExecDirect(handle.value(), Odbc.narrow(sql), NULL_TERMINATED);
    if (result != Odbc.NO_DATA) {
      check("SQLExecDirect", result);
    }
  }

  /**
   * Returns the handle, for {@link ResultColumns}. This and the catalog functions need a wide
   * connection.
   */
  long prepare(String sql) {
    keepBraces();
    check("SQLPrepare", Odbc.SQLPrepareW(handle.value(), Odbc.wide(sql), NULL_TERMINATED));
    return handle.value();
  }

  void tables(@Nullable String catalog, @Nullable String schema, String table) {
    check(
        "SQLTables",
        Odbc.SQLTablesW(
            handle.value(),
            argument(catalog),
            lengthOf(catalog),
            argument(schema),
            lengthOf(schema),
            Odbc.wide(table),
            lengthOf(table),
            0,
            (short) 0));
  }

  void primaryKeys(@Nullable String catalog, @Nullable String schema, String table) {
    check(
        "SQLPrimaryKeys",
        Odbc.SQLPrimaryKeysW(
            handle.value(),
            argument(catalog),
            lengthOf(catalog),
            argument(schema),
            lengthOf(schema),
            Odbc.wide(table),
            lengthOf(table)));
  }

  /** Of a result that the driver holds whole. */
  public long rowCount() {
    long[] count = new long[1];
    check("SQLRowCount", Odbc.SQLRowCount(handle.value(), count));
    return count[0];
  }

  /** Has each fetch fill that many rows, and write their number and statuses to the buffers. */
  void setBlock(int rows, ArrowBuf fetched, ArrowBuf statuses) {
    set(ATTR_ROW_ARRAY_SIZE, rows);
    set(ATTR_ROWS_FETCHED_PTR, fetched.memoryAddress());
    set(ATTR_ROW_STATUS_PTR, statuses.memoryAddress());
  }

  void bind(int column, short type, ArrowBuf values, int width, ArrowBuf indicators) {
    check(
        "SQLBindCol",
        Odbc.SQLBindCol(
            handle.value(),
            (short) (column + 1),
            type,
            values.memoryAddress(),
            width,
            indicators.memoryAddress()));
  }

  /** Returns false at the end. A failure is final: drivers follow it with a false end. */
  boolean fetch() {
    short result = Odbc.SQLFetch(handle.value());
    if (result != Odbc.NO_DATA) {
      check("SQLFetch", result);
    }
    return result != Odbc.NO_DATA;
  }

  /** Picks the row of the block that {@link #getData} reads. */
  void position(int row) {
    check("SQLSetPos", Odbc.SQLSetPos(handle.value(), row + 1L, (short) 0, (short) 0));
  }

  void getData(int column, short type, long address, long capacity, ArrowBuf indicator) {
    check(
        "SQLGetData",
        Odbc.SQLGetData(
            handle.value(),
            (short) (column + 1),
            type,
            address,
            capacity,
            indicator.memoryAddress()));
  }

  FloeException failure(String call) {
    return errors.ofCall(call, handle.diagnose(wide));
  }

  /** May be called from any thread. */
  void cancel() {
    handle.cancel();
  }

  @Override
  public void close() {
    handle.close();
  }

  private void set(int attribute, long value) {
    check("SQLSetStmtAttr", Odbc.SQLSetStmtAttr(handle.value(), attribute, value, 0));
  }

  void check(String call, short result) {
    if (!OdbcHandle.succeeded(result)) {
      throw failure(call);
    }
  }

  /** Braces in the SQL are the user's text, not ODBC escapes. */
  private void keepBraces() {
    Odbc.SQLSetStmtAttr(handle.value(), ATTR_NOSCAN, 1, 0);
  }

  private static short @Nullable [] argument(@Nullable String name) {
    return name == null ? null : Odbc.wide(name);
  }

  private static short lengthOf(@Nullable String name) {
    return (short) (name == null ? 0 : name.length());
  }
}
