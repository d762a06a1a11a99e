package io.floe.source.odbc;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One ODBC handle. It is freed once, and a cancel never touches a freed one. */
final class OdbcHandle implements AutoCloseable {
  private static final short MESSAGE_CAPACITY = 4096;
  private static final short MOST_RECORDS = 8;

  private final short type;
  private long value;

  /** A failed call's SQLState and all of its messages, not yet redacted. */
  record Diagnosis(String state, String text) {}

  private interface GetDiagRec {
    short call(
        short type,
        long handle,
        short record,
        byte[] state,
        int[] nativeError,
        byte[] message,
        short capacity,
        short[] length);
  }

  OdbcHandle(short type, long parent) {
    long[] allocated = new long[1];
    if (!succeeded(Odbc.SQLAllocHandle(type, parent, allocated))) {
      throw new FloeException(
          ErrorCode.SOURCE_FAILED,
          "SQLAllocHandle failed",
          "Check the ODBC driver, and that memory is left");
    }
    this.type = type;
    this.value = allocated[0];
  }

  static boolean succeeded(short result) {
    return result == Odbc.SUCCESS || result == Odbc.SUCCESS_WITH_INFO;
  }

  /** For the thread that owns the handle. */
  long value() {
    return value;
  }

  /** For any thread. psqlODBC crashes if the handle is freed while this runs. */
  synchronized void cancel() {
    if (value != 0) {
      Odbc.SQLCancel(value);
    }
  }

  /** Reads in the width that the connection was made in: unixODBC mangles the other. */
  List<Diagnosis> records(TextWidth width) {
    List<Diagnosis> records = new ArrayList<>();
    for (short record = 1; record <= MOST_RECORDS; record++) {
      byte[] state = TextWidth.buffer(6);
      byte[] message = TextWidth.buffer(MESSAGE_CAPACITY);
      if (!succeeded(
          width
              .<GetDiagRec>choose(Odbc::SQLGetDiagRec, Odbc::SQLGetDiagRecW)
              .call(
                  type,
                  value,
                  record,
                  state,
                  new int[1],
                  message,
                  MESSAGE_CAPACITY,
                  new short[1]))) {
        break;
      }
      records.add(
          new Diagnosis(
              width.decode(state).replaceFirst("^$", "HY000"),
              CharMatcher.whitespace().trimAndCollapseFrom(width.decode(message), ' ')));
    }
    return records;
  }

  /** The state of the first error, which may come after warnings, and every message. */
  Diagnosis diagnose(TextWidth width) {
    List<Diagnosis> records = records(width);
    return new Diagnosis(
        records.stream()
            .map(Diagnosis::state)
            .min(Comparator.comparing(state -> state.startsWith("01")))
            .orElse("HY000"),
        records.stream().map(Diagnosis::text).distinct().collect(joining(" ")));
  }

  @Override
  public synchronized void close() {
    long owned = value;
    value = 0;
    if (owned != 0) {
      Odbc.SQLFreeHandle(type, owned);
    }
  }
}
