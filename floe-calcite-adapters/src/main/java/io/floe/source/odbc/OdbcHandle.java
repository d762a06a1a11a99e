package io.floe.source.odbc;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.sun.jna.Native;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One ODBC handle. It is freed once, and a cancel never touches a freed one. */
final class OdbcHandle implements AutoCloseable {
  private static final short MESSAGE_CAPACITY = 4096;
  private static final short MOST_RECORDS = 8;

  private final short type;
  private long value;

  /** A failed call's SQLState and all of its messages, not yet redacted. */
  record Diagnosis(String state, String text) {}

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
  Diagnosis diagnose(boolean wide) {
    List<Diagnosis> records = new ArrayList<>();
    for (short record = 1; record <= MOST_RECORDS; record++) {
      Optional<Diagnosis> next = wide ? wideRecord(record) : narrowRecord(record);
      if (next.isEmpty()) {
        break;
      }
      records.add(next.get());
    }
    return new Diagnosis(
        records.isEmpty() ? "HY000" : records.get(0).state,
        CharMatcher.whitespace()
            .trimAndCollapseFrom(
                records.stream().map(Diagnosis::text).distinct().collect(joining(" ")), ' '));
  }

  @Override
  public synchronized void close() {
    long owned = value;
    value = 0;
    if (owned != 0) {
      Odbc.SQLFreeHandle(type, owned);
    }
  }

  private Optional<Diagnosis> narrowRecord(short record) {
    byte[] state = new byte[6];
    byte[] message = new byte[MESSAGE_CAPACITY];
    return succeeded(
            Odbc.SQLGetDiagRec(
                type, value, record, state, new int[1], message, MESSAGE_CAPACITY, new short[1]))
        ? Optional.of(
            new Diagnosis(Native.toString(state, "UTF-8"), Native.toString(message, "UTF-8")))
        : Optional.empty();
  }

  private Optional<Diagnosis> wideRecord(short record) {
    short[] state = new short[6];
    short[] message = new short[MESSAGE_CAPACITY];
    return succeeded(
            Odbc.SQLGetDiagRecW(
                type, value, record, state, new int[1], message, MESSAGE_CAPACITY, new short[1]))
        ? Optional.of(new Diagnosis(Odbc.text(state), Odbc.text(message)))
        : Optional.empty();
  }
}
