package io.floe.load;

/** What goes wrong at one request of a load. */
enum InjectedFault {
  REFUSED_CONNECTION,
  CUT_BODY,
  LOST_REPLY,
  CUT_REPLY,
  UNAVAILABLE,
  UNAVAILABLE_AFTERWARDS,
  STALL,
  CANCEL,
  REPORT_FOLDER_FAILS,
  CLICKHOUSE_KILLED,
  CLIENT_KILLED,
  SOURCE_KILLED;

  /** Whether it is over in a moment, and spares every process. */
  boolean isTransient() {
    return compareTo(STALL) <= 0;
  }

  /** Whether it costs seconds, and is therefore tried at a sample of the requests. */
  boolean kills() {
    return compareTo(CLICKHOUSE_KILLED) >= 0;
  }
}
