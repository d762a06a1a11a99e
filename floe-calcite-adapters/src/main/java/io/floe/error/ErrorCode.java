package io.floe.error;

import java.sql.SQLWarning;

/** Every error and warning that the driver raises. A number and its SQLState never change. */
public enum ErrorCode {
  BAD_URL(1001, "08001"),
  CONFIG_UNREADABLE(1002, "08001"),
  CONFIG_INVALID(1003, "F0000"),
  UNSET_VARIABLE(1004, "F0000"),
  BAD_OPTION(1005, "22023"),

  SYNTAX(2001, "42601"),
  INVALID_STATEMENT(2002, "42000"),
  TABLE_NOT_FOUND(2003, "42S02"),
  COLUMN_MISMATCH(2004, "21S01"),
  NOT_SUPPORTED(2005, "0A000"),
  READ_ONLY(2006, "25006"),
  INEXPRESSIBLE_VALUE(2007, "22000"),
  EXPRESSION_FAILED(2008, "22000"),

  NO_DRIVER_MANAGER(3001, "IM003"),
  NO_ODBC_DRIVER(3002, "IM002"),
  CONNECTION_FAILED(3003, "08001"),
  LOGIN_REFUSED(3004, "28000"),
  CONNECTION_LOST(3005, "08S01"),
  SOURCE_FAILED(3006, "HY000"),
  CLICKHOUSE_FAILED(3007, "HY000"),
  TLS_FAILED(3008, "08001"),
  NO_JDBC_DRIVER(3009, "08001"),

  LOAD_ABORTED(4001, "23000"),
  STAGING_MISMATCH(4002, "HY000"),
  OUTCOME_UNKNOWN(4003, "40003"),
  REPORT_FAILED(4004, "58030"),
  PARTLY_PUBLISHED(4005, "HY000"),
  TARGET_CHANGED(4006, "40001"),
  LOAD_KEY_UNSETTLED(4007, "55000"),
  TOKEN_REUSED(4008, "55000"),
  UNFIT_TARGET(4009, "55000"),
  RUN_ID_TAKEN(4010, "55000"),
  SPOOL_FAILED(4011, "58030"),
  RUN_DIED(4012, "HY000"),

  CANCELLED(5001, "HY008"),
  TIMED_OUT(5002, "HYT00"),
  MEMORY_LIMIT(5003, "53200"),
  TOO_LARGE(5004, "54000"),
  JDBC_MISUSE(5005, "HY010"),
  CANNOT_CONVERT(5006, "22018"),
  CANNOT_ROLL_BACK(5007, "25000"),
  CONNECTION_CLOSED(5008, "08003"),
  INTERNAL(5999, "XX000"),

  SECRET_IN_FILE(9001, "01000"),
  UNUSED_LOGIN(9002, "01000"),
  NO_TRANSACTIONS(9003, "01000"),
  ROWS_REJECTED(9004, "01000"),
  VIOLATIONS_LOADED(9005, "01000"),
  CLEANUP_FAILED(9006, "01000"),
  COLUMN_FILLED(9007, "01000"),
  LOAD_SKIPPED(9008, "01000"),
  DRY_RUN(9009, "01000"),
  OLD_TABLE_KEPT(9010, "01000"),
  TOKEN_IGNORED(9011, "01000"),
  RESULT_BUFFERED(9012, "01000"),
  UNUSED_PARTITIONS(9013, "01000"),
  COLUMN_UNMATCHED(9014, "01000"),
  VIEWS_NOT_EMPTIED(9015, "01000"),
  CHECK_CANNOT_RUN(9016, "01000"),
  ENTITY_UNVERIFIED(9017, "01000"),
  PROFILE_UNTESTED(9018, "01000"),
  SOURCE_WARNED(9019, "01000"),
  LOAD_RESTARTED(9020, "01000");

  private final int number;
  private final String sqlState;

  ErrorCode(int number, String sqlState) {
    this.number = number;
    this.sqlState = sqlState;
  }

  public int number() {
    return number;
  }

  public String sqlState() {
    return sqlState;
  }

  public boolean isOfAConnection() {
    return number / 1000 == 3;
  }

  /** The code as messages show it, such as {@code FLOE-2003}. */
  public String label() {
    return "FLOE-" + number;
  }

  public SQLWarning warning(String message) {
    return new SQLWarning(label() + ": " + message, sqlState, number);
  }
}
