package io.floe.source.odbc;

import static java.util.stream.Collectors.joining;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.FetchFormat;
import org.jspecify.annotations.Nullable;

/**
 * The driver manager's functions, mapped directly. Handles, addresses and SQLLEN are all 64 bits.
 * Only what JNA 5.9 has is used, since sqlline puts that version first on the class path.
 */
@SuppressWarnings("IdentifierName") // The C functions' own names.
public final class Odbc {
  static final short SUCCESS = 0;
  static final short SUCCESS_WITH_INFO = 1;
  static final short NO_DATA = 100;

  static final short HANDLE_ENV = 1;
  static final short HANDLE_DBC = 2;
  static final short HANDLE_STMT = 3;

  // The SQL types that java.sql.Types lacks. The last two are SQL Server's.
  static final int WCHAR = -8;
  static final int WVARCHAR = -9;
  static final int GUID = -11;
  static final int TIME2 = -154;
  static final int TIMESTAMPOFFSET = -155;

  static final short C_CHAR = 1;
  static final short C_DOUBLE = 8;
  public static final short C_BINARY = -2;
  static final short C_WCHAR = -8;
  static final short C_SBIGINT = -25;

  static final short NULL_TERMINATED = -3;
  static final long NULL_DATA = -1;
  static final long NO_TOTAL = -4;

  private static boolean loaded;

  private Odbc() {}

  /** Loads the library on first use, so that a machine without it can still reach ClickHouse. */
  static synchronized void load() {
    if (loaded) {
      return;
    }
    try {
      if (Native.POINTER_SIZE != Long.BYTES) {
        throw FloeException.unsupported(
            "ODBC from a 32-bit JVM", "Use a 64-bit JVM and 64-bit drivers");
      }
      // Homebrew on Apple silicon installs where no library is looked for.
      NativeLibrary.addSearchPath("odbc", "/opt/homebrew/lib");
      Native.register(
          Odbc.class, Platform.isWindows() ? "odbc32" : Platform.isMac() ? "odbc" : "libodbc.so.2");
      loaded = true;
    } catch (UnsatisfiedLinkError | NoClassDefFoundError e) {
      throw new FloeException(
          ErrorCode.NO_DRIVER_MANAGER,
          "The ODBC driver manager could not be loaded: "
              + String.valueOf(e.getMessage()).lines().limit(2).collect(joining(" ")),
          Platform.isWindows()
              ? "Let this user run programs from the temporary folder, or name another with -Djna.tmpdir"
              : "Install unixODBC: apt install unixodbc, dnf install unixODBC or brew install unixodbc");
    }
  }

  /** The C type in which a value is asked for. */
  static short typeOf(FetchFormat format) {
    return switch (format) {
      case LONG -> C_SBIGINT;
      case DOUBLE -> C_DOUBLE;
      case ASCII, UTF8 -> C_CHAR;
      case TEXT, LOCAL_NUMBER -> C_WCHAR;
      case BINARY, MARKED, NATIVE -> C_BINARY;
    };
  }

  static native short SQLAllocHandle(short type, long parent, long[] handle);

  static native short SQLFreeHandle(short type, long handle);

  static native short SQLGetDiagRec(
      short type,
      long handle,
      short record,
      byte[] state,
      int[] nativeError,
      byte[] message,
      short capacity,
      short[] length);

  static native short SQLGetDiagRecW(
      short type,
      long handle,
      short record,
      byte[] state,
      int[] nativeError,
      byte[] message,
      short capacity,
      short[] length);

  static native short SQLSetEnvAttr(long environment, int attribute, long value, int length);

  static native short SQLDrivers(
      long environment,
      short direction,
      byte[] name,
      short capacity,
      short[] length,
      long more,
      short moreCapacity,
      long moreLength);

  static native short SQLDriversW(
      long environment,
      short direction,
      byte[] name,
      short capacity,
      short[] length,
      long more,
      short moreCapacity,
      long moreLength);

  static native short SQLDataSources(
      long environment,
      short direction,
      byte[] name,
      short capacity,
      short[] length,
      long more,
      short moreCapacity,
      long moreLength);

  static native short SQLDataSourcesW(
      long environment,
      short direction,
      byte[] name,
      short capacity,
      short[] length,
      long more,
      short moreCapacity,
      long moreLength);

  static native short SQLSetConnectAttr(long connection, int attribute, long value, int length);

  static native short SQLDriverConnect(
      long connection,
      long window,
      byte[] in,
      short inLength,
      long out,
      short outCapacity,
      long outLength,
      short completion);

  static native short SQLDriverConnectW(
      long connection,
      long window,
      byte[] in,
      short inLength,
      long out,
      short outCapacity,
      long outLength,
      short completion);

  static native short SQLGetInfo(
      long connection, short type, byte[] value, short bytes, short[] length);

  static native short SQLGetInfoW(
      long connection, short type, byte[] value, short bytes, short[] length);

  static native short SQLNativeSqlW(
      long connection, byte[] in, int inLength, byte[] out, int capacity, int[] length);

  static native short SQLDisconnect(long connection);

  static native short SQLSetStmtAttr(long statement, int attribute, long value, int length);

  static native short SQLMoreResults(long statement);

  static native short SQLFreeStmt(long statement, short option);

  static native short SQLExecDirect(long statement, byte[] sql, int length);

  static native short SQLExecDirectW(long statement, byte[] sql, int length);

  static native short SQLPrepare(long statement, byte[] sql, int length);

  static native short SQLPrepareW(long statement, byte[] sql, int length);

  static native short SQLNumResultCols(long statement, short[] count);

  static native short SQLDescribeCol(
      long statement,
      short column,
      byte[] name,
      short capacity,
      short[] length,
      short[] type,
      long[] size,
      short[] scale,
      short[] nullable);

  static native short SQLDescribeColW(
      long statement,
      short column,
      byte[] name,
      short capacity,
      short[] length,
      short[] type,
      long[] size,
      short[] scale,
      short[] nullable);

  static native short SQLColAttribute(
      long statement,
      short column,
      short field,
      byte[] text,
      short bytes,
      short[] length,
      long[] number);

  static native short SQLColAttributeW(
      long statement,
      short column,
      short field,
      byte[] text,
      short bytes,
      short[] length,
      long[] number);

  static native short SQLTables(
      long statement,
      byte @Nullable [] catalog,
      short catalogLength,
      byte @Nullable [] schema,
      short schemaLength,
      byte[] table,
      short tableLength,
      long types,
      short typesLength);

  static native short SQLTablesW(
      long statement,
      byte @Nullable [] catalog,
      short catalogLength,
      byte @Nullable [] schema,
      short schemaLength,
      byte[] table,
      short tableLength,
      long types,
      short typesLength);

  static native short SQLColumns(
      long statement,
      byte @Nullable [] catalog,
      short catalogLength,
      byte @Nullable [] schema,
      short schemaLength,
      byte[] table,
      short tableLength,
      long column,
      short columnLength);

  static native short SQLColumnsW(
      long statement,
      byte @Nullable [] catalog,
      short catalogLength,
      byte @Nullable [] schema,
      short schemaLength,
      byte[] table,
      short tableLength,
      long column,
      short columnLength);

  static native short SQLPrimaryKeys(
      long statement,
      byte @Nullable [] catalog,
      short catalogLength,
      byte @Nullable [] schema,
      short schemaLength,
      byte[] table,
      short tableLength);

  static native short SQLPrimaryKeysW(
      long statement,
      byte @Nullable [] catalog,
      short catalogLength,
      byte @Nullable [] schema,
      short schemaLength,
      byte[] table,
      short tableLength);

  static native short SQLStatistics(
      long statement,
      byte @Nullable [] catalog,
      short catalogLength,
      byte @Nullable [] schema,
      short schemaLength,
      byte[] table,
      short tableLength,
      short unique,
      short accuracy);

  static native short SQLStatisticsW(
      long statement,
      byte @Nullable [] catalog,
      short catalogLength,
      byte @Nullable [] schema,
      short schemaLength,
      byte[] table,
      short tableLength,
      short unique,
      short accuracy);

  static native short SQLGetTypeInfo(long statement, short type);

  static native short SQLRowCount(long statement, long[] count);

  static native short SQLBindCol(
      long statement, short column, short type, long values, long width, long indicators);

  static native short SQLFetch(long statement);

  static native short SQLSetPos(long statement, long row, short operation, short lock);

  static native short SQLGetData(
      long statement, short column, short type, long value, long capacity, long indicator);

  static native short SQLCancel(long statement);
}
