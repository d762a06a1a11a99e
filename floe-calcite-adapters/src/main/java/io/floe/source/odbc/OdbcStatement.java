package io.floe.source.odbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.Execution;
import io.floe.config.option.Keywords;
import io.floe.error.FloeException;
import io.floe.source.driver.DriverWarnings;
import io.floe.source.driver.SqlText;
import java.util.Optional;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** A forward-only statement whose every call is checked. Columns and rows count from 0. */
public final class OdbcStatement implements AutoCloseable {
  private static final int ATTR_NOSCAN = 2;
  private static final int ATTR_CURSOR_TYPE = 6;
  private static final int ATTR_ROW_STATUS_PTR = 25;
  private static final int ATTR_ROWS_FETCHED_PTR = 26;
  private static final int ATTR_ROW_ARRAY_SIZE = 27;
  private static final short CLOSE = 0;
  private static final short UNBIND = 2;

  private final OdbcHandle handle;
  private final TextWidth width;
  private final OdbcErrors errors;
  private Optional<DriverWarnings> warnings = Optional.empty();
  private String sql = "";
  private boolean ended;

  private interface WithSql {
    short call(long statement, byte[] sql, int length);
  }

  private interface WithNames {
    short call(
        long statement,
        byte @Nullable [] catalog,
        short catalogLength,
        byte @Nullable [] schema,
        short schemaLength,
        byte[] table,
        short tableLength);
  }

  OdbcStatement(OdbcHandle handle, TextWidth width, OdbcErrors errors) {
    this.handle = handle;
    this.width = width;
    this.errors = errors;
  }

  /** Without this, its warnings are dropped. */
  void reportWarnings(Execution execution) {
    warnings =
        Optional.of(new DriverWarnings(errors.config().name(), errors.redactor(), execution));
  }

  /** Moves on to the result of the next of several statements, and returns whether there is one. */
  public boolean nextResult() {
    short result = Odbc.SQLMoreResults(handle.value());
    if (result == Odbc.NO_DATA
        || (!OdbcHandle.succeeded(result)
            && handle.diagnose(width).state().matches("IM001|HYC00"))) {
      return false;
    }
    checkStatement("SQLMoreResults", result);
    return true;
  }

  /** Drops the current result, so that another statement can be executed. */
  void closeResult() {
    check("SQLFreeStmt", Odbc.SQLFreeStmt(handle.value(), CLOSE));
  }

  void execute(String statement) {
    sql = statement;
    trySet(ATTR_CURSOR_TYPE, 0);
    short result = send(Odbc::SQLExecDirect, Odbc::SQLExecDirectW, statement);
    if (result != Odbc.NO_DATA) {
      checkStatement("SQLExecDirect", result);
    }
  }

  /**
   * Drops any result, runs a quick statement, and returns a column of its first row. Empty if it
   * has none.
   */
  public String value(String query, int column, BufferAllocator allocator) {
    if (!sql.isEmpty()) {
      closeResult();
      unbind();
    }
    try (ValueReader values = new ValueReader(this, allocator)) {
      execute(query);
      return fetch() ? new String(values.bytes(column, Odbc.C_CHAR), UTF_8) : "";
    }
  }

  /** For an error of the database that its driver has not passed on. */
  public FloeException unreported(String message) {
    return errors.ofCall("SQLFetch", new OdbcHandle.Diagnosis("HY000", message));
  }

  /** What it has last executed; empty for a catalog function. */
  String sql() {
    return sql;
  }

  void prepare(String statement) {
    check("SQLPrepare", send(Odbc::SQLPrepare, Odbc::SQLPrepareW, statement));
  }

  void list(
      OdbcRequest.CatalogFunction function,
      @Nullable String catalog,
      @Nullable String schema,
      String table) {
    short none = 0;
    WithNames call =
        switch (function) {
          case TABLES ->
              width.<WithNames>choose(
                  (h, c, cl, s, sl, t, tl) -> Odbc.SQLTables(h, c, cl, s, sl, t, tl, 0, none),
                  (h, c, cl, s, sl, t, tl) -> Odbc.SQLTablesW(h, c, cl, s, sl, t, tl, 0, none));
          case COLUMNS ->
              width.<WithNames>choose(
                  (h, c, cl, s, sl, t, tl) -> Odbc.SQLColumns(h, c, cl, s, sl, t, tl, 0, none),
                  (h, c, cl, s, sl, t, tl) -> Odbc.SQLColumnsW(h, c, cl, s, sl, t, tl, 0, none));
          case PRIMARY_KEYS -> width.<WithNames>choose(Odbc::SQLPrimaryKeys, Odbc::SQLPrimaryKeysW);
          case STATISTICS ->
              width.<WithNames>choose(
                  (h, c, cl, s, sl, t, tl) ->
                      Odbc.SQLStatistics(h, c, cl, s, sl, t, tl, none, none),
                  (h, c, cl, s, sl, t, tl) ->
                      Odbc.SQLStatisticsW(h, c, cl, s, sl, t, tl, none, none));
        };
    check(
        "listing " + Keywords.of(function).replace('_', ' '),
        call.call(
            handle.value(),
            width.argument(catalog),
            width.lengthOf(catalog),
            width.argument(schema),
            width.lengthOf(schema),
            width.encode(table),
            width.lengthOf(table)));
  }

  void listTypes() {
    check("SQLGetTypeInfo", Odbc.SQLGetTypeInfo(handle.value(), (short) 0));
  }

  /** The columns of its result, or of what it has prepared. */
  ResultColumns columns() {
    return new ResultColumns(this, handle.value(), width);
  }

  /** Of a result that the driver holds whole. */
  public long rowCount() {
    long[] count = new long[1];
    check("SQLRowCount", Odbc.SQLRowCount(handle.value(), count));
    return count[0];
  }

  /**
   * Has each fetch fill that many rows, and write their number and statuses to the buffers. Returns
   * whether the driver agrees.
   */
  boolean setBlock(int rows, ArrowBuf fetched, ArrowBuf statuses) {
    return trySet(ATTR_ROW_ARRAY_SIZE, rows)
        && trySet(ATTR_ROWS_FETCHED_PTR, fetched.memoryAddress())
        && trySet(ATTR_ROW_STATUS_PTR, statuses.memoryAddress());
  }

  /** Returns whether the driver agrees. */
  boolean bind(int column, short type, long values, int bytes, long indicators) {
    return OdbcHandle.succeeded(
        Odbc.SQLBindCol(handle.value(), (short) (column + 1), type, values, bytes, indicators));
  }

  /** Goes back to single rows, with no column bound. */
  void unbind() {
    Odbc.SQLFreeStmt(handle.value(), UNBIND);
    trySet(ATTR_ROW_ARRAY_SIZE, 1);
  }

  /** Returns false at the end. A failure is final: drivers follow it with a false end. */
  boolean fetch() {
    return acceptFetch(tryFetch());
  }

  /** Returns the call's result, for {@link #acceptFetch}. */
  short tryFetch() {
    return Odbc.SQLFetch(handle.value());
  }

  boolean acceptFetch(short result) {
    if (result == Odbc.NO_DATA) {
      ended = true;
      return false;
    }
    checkRow("SQLFetch", result);
    return true;
  }

  /** Whether a result of it has been read to its end. */
  public boolean hasEnded() {
    return ended;
  }

  /** Whether the last call left a diagnostic whose state matches. */
  boolean reported(String states) {
    return handle.records(width).stream().anyMatch(record -> record.state().matches(states));
  }

  /** Picks the row of the block that {@link #getData} reads. */
  void position(int row) {
    check("SQLSetPos", Odbc.SQLSetPos(handle.value(), row + 1L, (short) 0, (short) 0));
  }

  /** Returns the call's result, unchecked. */
  short getData(int column, short type, long address, long capacity, ArrowBuf indicator) {
    return Odbc.SQLGetData(
        handle.value(), (short) (column + 1), type, address, capacity, indicator.memoryAddress());
  }

  FloeException failure(String call) {
    return errors.ofCall(call, handle.diagnose(width));
  }

  /** May be called from any thread. */
  void cancel() {
    handle.cancel();
  }

  @Override
  public void close() {
    handle.close();
  }

  void check(String call, short result) {
    if (!OdbcHandle.succeeded(result)) {
      throw failure(call);
    }
  }

  /** For a call that has given values, which a warning may say are not the source's. */
  void checkRow(String call, short result) {
    check(call, result);
    if (result == Odbc.SUCCESS_WITH_INFO && warnings.isPresent()) {
      handle
          .records(width)
          .forEach(record -> warnings.orElseThrow().ofRow(record.state(), record.text()));
    }
  }

  private void checkStatement(String call, short result) {
    check(call, result);
    if (result == Odbc.SUCCESS_WITH_INFO && warnings.isPresent()) {
      handle
          .records(width)
          .forEach(record -> warnings.orElseThrow().ofStatement(record.state(), record.text()));
    }
  }

  private short send(WithSql narrow, WithSql wide, String statement) {
    trySet(ATTR_NOSCAN, SqlText.hasEscapes(statement) ? 0 : 1);
    return width
        .choose(narrow, wide)
        .call(handle.value(), width.encode(statement), Odbc.NULL_TERMINATED);
  }

  private boolean trySet(int attribute, long value) {
    return OdbcHandle.succeeded(Odbc.SQLSetStmtAttr(handle.value(), attribute, value, 0));
  }
}
