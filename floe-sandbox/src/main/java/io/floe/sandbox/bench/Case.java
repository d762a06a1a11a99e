package io.floe.sandbox.bench;

/** A benchmark case: one way to load one table. */
enum Case {
  JDBC_COPY("Tuned JDBC copy", Orders.ORDERS),
  ODBC_FETCH("Bare ODBC fetch", Orders.ORDERS),
  POSTGRESQL("ClickHouse's postgresql()", Orders.ORDERS),
  PLAIN_INSERTS("One-row INSERTs, clickhouse-jdbc", Orders.SINGLES),
  INSERTS("One-row INSERTs", Orders.SINGLES, "", "events"),
  ODBC_SINGLE("ODBC, one reader", Orders.ORDERS, "single", "events"),
  ODBC_ISOLATED("ODBC, isolated", Orders.ORDERS, "isolated", "events"),
  ODBC("ODBC", Orders.ORDERS, "odbc", "events"),
  JDBC_SINGLE("jdbc, one reader", Orders.ORDERS, "jdbc_single", "events"),
  JDBC("jdbc", Orders.ORDERS, "jdbc", "events"),
  NO_ENTITY("jdbc, no entity", Orders.ORDERS, "jdbc", "plain"),
  SHUFFLED("jdbc, shuffled keys", Orders.SHUFFLED, "jdbc", "events"),
  SHUFFLED_NO_ENTITY("jdbc, shuffled keys, no entity", Orders.SHUFFLED, "jdbc", "plain"),
  WIDE("jdbc, 200 columns", Orders.WIDE, "jdbc", "events"),
  FAULTY("jdbc, 10% rejected", Orders.FAULTY, "jdbc", "events"),
  KEYLESS("jdbc, no key", Orders.ORDERS, "jdbc", "keyless"),
  KEYLESS_LARGE("jdbc, no key, 10 times the rows", Orders.LARGE, "jdbc", "keyless"),
  ODBC_KEYLESS("ODBC, no key", Orders.ORDERS, "odbc", "keyless"),
  ODBC_KEYLESS_LARGE("ODBC, no key, 10 times the rows", Orders.LARGE, "odbc", "keyless"),
  SHUFFLED_LARGE("jdbc, shuffled keys, 10 times the rows", Orders.LARGE_SHUFFLED, "jdbc", "events"),
  FEW_TO_EMPTY("Small append to an empty table", Orders.FEW_NEWER, "jdbc", "events"),
  FEW_TO_FULL("Small append to a large table", Orders.FEW_NEWER, "jdbc", "events"),
  MANY_TO_FULL("Shuffled append to a large table", Orders.NEWER, "jdbc", "events"),
  MERGE_ONE_MONTH("Merge into a table of one month", Orders.CHANGED, "jdbc", "monthly"),
  MERGE_MANY_MONTHS("Merge into one of 36 months", Orders.CHANGED, "jdbc", "monthly"),
  MYSQL_COPY("MySQL: tuned JDBC copy", Orders.ORDERS),
  MYSQL_ODBC("MySQL: ODBC", Orders.ORDERS, "mysql_odbc", "events"),
  MYSQL_JDBC("MySQL: jdbc", Orders.ORDERS, "mysql_jdbc", "events"),
  COLD_COPY("Cold: tuned JDBC copy", Orders.ORDERS),
  COLD_JDBC_RUN("Cold: floe run, jdbc", Orders.ORDERS, "jdbc", "events"),
  COLD_JDBC_SQL("Cold: floe sql, jdbc", Orders.ORDERS, "jdbc", "events"),
  COLD_ODBC_RUN("Cold: floe run, ODBC", Orders.ORDERS, "odbc", "events"),
  COLD_ODBC_SQL("Cold: floe sql, ODBC", Orders.ORDERS, "odbc", "events"),
  COLD_INSERT("Cold: one row, clickhouse-jdbc", Orders.ONE),
  COLD_SMALL_RUN("Cold: floe run, 100 rows", Orders.HUNDRED, "odbc", "events"),
  COLD_LEDGER("Cold: the same, ledger in ClickHouse", Orders.HUNDRED, "odbc", "events"),
  MIRROR_FIRST("Mirror of 201 tables, first night", Orders.ORDERS, "jdbc", "first"),
  MIRROR_NEXT("Mirror of 201 tables, next night", Orders.ORDERS, "jdbc", "next"),
  MIRROR_OVERWRITE("Mirror of the orders, overwrite", Orders.ORDERS, "jdbc", "replaced"),
  MIRROR_DELETE("Mirror of the orders, with deletes", Orders.ORDERS, "jdbc", "merged"),
  MIRROR_VERIFY("Mirror of the orders, verify", Orders.ORDERS, "jdbc", "verified");

  final String label;
  final Orders orders;

  /** Floe's connection to the source. */
  final String connection;

  /** The table, whose name decides the contract. Or the mirror, whose database has its name. */
  final String target;

  final boolean isPeer;

  Case(String label, Orders orders) {
    this(label, orders, "", "plain", true);
  }

  Case(String label, Orders orders, String connection, String target) {
    this(label, orders, connection, target, false);
  }

  Case(String label, Orders orders, String connection, String target, boolean isPeer) {
    this.label = label;
    this.orders = orders;
    this.connection = connection;
    this.target = target;
    this.isPeer = isPeer;
  }

  boolean isOfMySql() {
    return name().startsWith("MYSQL");
  }

  /** Whether each load is a whole process. */
  boolean isCold() {
    return name().startsWith("COLD");
  }

  boolean isMirror() {
    return name().startsWith("MIRROR");
  }

  /** The small tables that it loads besides its orders. */
  int smallTables() {
    return this == MIRROR_FIRST || this == MIRROR_NEXT ? 200 : 0;
  }

  boolean hasContract() {
    return !target.equals("plain");
  }

  /** Whether its target holds {@link Orders#LARGE_SHUFFLED} beforehand. */
  boolean startsFull() {
    return this == FEW_TO_FULL || this == MANY_TO_FULL;
  }

  /** How many monthly partitions its target holds beforehand. */
  int months() {
    return this == MERGE_MANY_MONTHS ? 36 : this == MERGE_ONE_MONTH ? 1 : 0;
  }
}
