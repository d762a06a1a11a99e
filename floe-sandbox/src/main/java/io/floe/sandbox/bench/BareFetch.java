package io.floe.sandbox.bench;

import com.google.common.base.Preconditions;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Fetches the orders through psqlODBC in bound blocks of their natural C types, and does nothing
 * with them.
 */
final class BareFetch implements Callable<Long> {
  private static final int BLOCK_ROWS = 10_000;
  private static final int NO_DATA = 100;
  private static final int NULL_TERMINATED = -3;

  /**
   * The ODBC C type and the width of each column. The decimal is text, as drivers bind it by
   * default.
   */
  private static final int[][] COLUMNS = {
    {-25, 8}, {-16, 4}, {1, 17}, {1, 16}, {-15, 2}, {1, 81}, {93, 16}, {1, 128}
  };

  private final NativeLibrary odbc = NativeLibrary.getInstance("libodbc.so.2");
  private final Memory fetched = new Memory(Long.BYTES);
  private final List<Memory> buffers = new ArrayList<>();
  private final Pointer connection;

  BareFetch(String connectionString) {
    Pointer environment = allocate(1, Pointer.createConstant(0));
    call("SQLSetEnvAttr", environment, 200, 3L, 0);
    connection = allocate(2, environment);
    call(
        "SQLDriverConnect",
        connection,
        0L,
        connectionString + ";CommLog=0;UseDeclareFetch=1;Fetch=" + BLOCK_ROWS,
        NULL_TERMINATED,
        0L,
        0,
        0L,
        0);
    for (int[] column : COLUMNS) {
      buffers.add(new Memory((long) BLOCK_ROWS * column[1]));
      buffers.add(new Memory((long) BLOCK_ROWS * Long.BYTES));
    }
  }

  @Override
  public Long call() {
    Pointer statement = allocate(3, connection);
    call("SQLSetStmtAttr", statement, 27, (long) BLOCK_ROWS, 0);
    call("SQLSetStmtAttr", statement, 26, fetched, 0);
    call("SQLExecDirect", statement, "SELECT * FROM orders", NULL_TERMINATED);
    for (int column = 0; column < COLUMNS.length; column++) {
      call(
          "SQLBindCol",
          statement,
          column + 1,
          COLUMNS[column][0],
          buffers.get(2 * column),
          (long) COLUMNS[column][1],
          buffers.get(2 * column + 1));
    }
    long rows = 0;
    while (call("SQLFetch", statement) != NO_DATA) {
      rows += fetched.getLong(0);
    }
    call("SQLFreeHandle", 3, statement);
    return rows;
  }

  private Pointer allocate(int type, Pointer parent) {
    PointerByReference handle = new PointerByReference();
    call("SQLAllocHandle", type, parent, handle);
    return handle.getValue();
  }

  private short call(String function, Object... arguments) {
    short result = (short) odbc.getFunction(function).invokeInt(arguments);
    Preconditions.checkState(result >= 0, "%s failed", function);
    return result;
  }
}
