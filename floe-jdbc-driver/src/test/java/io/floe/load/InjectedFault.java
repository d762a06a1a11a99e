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
  /** Neither this request nor any later one arrives. */
  CUT_OFF,
  /** This one still does. */
  CUT_OFF_AFTERWARDS,
  CANCEL,
  REPORT_FOLDER_FAILS,
  CLICKHOUSE_KILLED,
  /** It is started again only when the load has given up. */
  CLICKHOUSE_STAYS_DOWN,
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

  boolean killsClickHouse() {
    return this == CLICKHOUSE_KILLED || this == CLICKHOUSE_STAYS_DOWN;
  }

  /** Whether even a long load meets it at each of its requests. */
  boolean isTriedEverywhere() {
    return this == LOST_REPLY || this == CUT_OFF_AFTERWARDS;
  }
}
