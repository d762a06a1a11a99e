package io.floe.sandbox.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.Loopback;
import io.floe.sandbox.MySqlServer;
import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.ScratchFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The benchmark's servers, with the source's rows and a fresh target for each load. */
final class Databases implements Closeable {
  /** Where bin/bench has installed it, if it could. */
  static final Optional<Path> MYSQL_HOME =
      Optional.ofNullable(System.getProperty("floe.mysql")).map(Path::of);

  /** The configuration again, with its ledger in ClickHouse. */
  static final String WITH_LEDGER = "ledger.yml";

  private static final String CHECKSUM = "SELECT count(), sum(cityHash64(tuple(*))) FROM ";

  private final Closer resources = Closer.create();
  private final long rows;
  private final ScratchFolder folder;
  private final PostgresServer postgres;
  private final ClickHouseEndpoint clickHouse;
  private final Map<String, String> mySqlVariables = new HashMap<>();
  private final Set<Orders> made = EnumSet.noneOf(Orders.class);
  private final Map<List<Object>, String> checksums = new HashMap<>();

  /** Takes the rows of {@link Orders#ORDERS}. */
  Databases(long rows) throws IOException {
    this.rows = rows;
    try {
      folder = ScratchFolder.create("bench");
      resources.register(folder);
      postgres = resources.register(PostgresServer.start());
      clickHouse = resources.register(EmbeddedClickHouse.start()).endpoint();
      postgres.sql("postgres", resource("orders.sql"));
      clickHouse.sql("CREATE DATABASE bench ENGINE = Atomic");
      Files.writeString(folder.path().resolve("floe.yml"), resource("floe.yml"));
      Files.writeString(
          folder.path().resolve(WITH_LEDGER),
          resource("floe.yml") + "report: { clickhouse: { connection: ch } }\n");
    } catch (IOException e) {
      resources.close();
      throw e;
    }
  }

  /** The variables by which a worker finds them. */
  Map<String, String> environment() {
    return ImmutableMap.<String, String>builder()
        .putAll(mySqlVariables)
        .putAll(
            Map.of(
                "PG_URL", postgres.jdbcUrl("postgres"),
                "PG_ODBC",
                    postgres
                        .connectionString("postgres")
                        .replace("${DB_PASSWORD}", postgres.password()),
                "PG_TABLE_FUNCTION", tableFunction(Orders.ORDERS),
                "DB_PASSWORD", postgres.password(),
                "CH_URL", clickHouse.url().toString(),
                "CH_PASSWORD", clickHouse.password(),
                "FLOE_URL", "jdbc:floe:" + folder.path().resolve("floe.yml")))
        .buildOrThrow();
  }

  /** Makes a case's source, and has ClickHouse's own reader find out what its target must hold. */
  void prepare(Case load) throws IOException {
    if (load.startsFull()) {
      make(Orders.LARGE_SHUFFLED);
      clickHouse.sql(
          "CREATE TABLE IF NOT EXISTS bench.full (%s) ENGINE = MergeTree ORDER BY id %s"
              .formatted(
                  load.orders.targetColumns(),
                  "AS SELECT * FROM " + tableFunction(Orders.LARGE_SHUFFLED)));
      clickHouse.sql(
          "OPTIMIZE TABLE bench.full FINAL SETTINGS optimize_skip_merged_partitions = 1");
    }
    make(load.orders);
    if (load.isOfMySql() && mySqlVariables.isEmpty()) {
      startMySql();
    }
    if (load.isMirror()) {
      postgres.sql(
          "postgres",
          IntStream.range(0, load.smallTables())
              .mapToObj(
                  number ->
                      "CREATE UNLOGGED TABLE IF NOT EXISTS small_%1$s (LIKE model INCLUDING ALL); INSERT INTO small_%1$s SELECT * FROM orders WHERE id <= %2$s ON CONFLICT DO NOTHING;"
                          .formatted(number, Orders.CHANGED.rows(rows)))
              .collect(joining("\n")));
      checksums.put(contentOf(load), clickHouse.sql(CHECKSUM + tableFunction(load.orders)));
      return;
    }
    if (load.months() > 0) {
      makeMonths(load);
    }
    if (!checksums.containsKey(contentOf(load))) {
      createTarget(load);
      if (load.months() > 0) {
        clickHouse.sql(
            "ALTER TABLE bench.%s DELETE WHERE id <= %s AND email IS NOT NULL SETTINGS mutations_sync = 1"
                .formatted(load.target, load.orders.rows(rows)));
      }
      clickHouse.sql(
          "INSERT INTO bench.%s SELECT * FROM %s%s"
              .formatted(
                  load.target,
                  tableFunction(load.orders),
                  load.hasContract() ? " WHERE email IS NOT NULL" : ""));
      checksums.put(contentOf(load), takeChecksum(load));
    }
  }

  void createTarget(Case load) throws IOException {
    if (load.isMirror()) {
      // As after a day's rest.
      if (load != Case.MIRROR_FIRST) {
        mergeOrders(load);
      }
      return;
    }
    clickHouse.sql(
        "CREATE TABLE bench."
            + load.target
            + (load.startsFull() || load.months() > 0
                ? " CLONE AS bench." + (load.startsFull() ? "full" : "months" + load.months())
                : " (" + load.orders.targetColumns() + ") ENGINE = MergeTree ORDER BY id"));
  }

  /**
   * Throws unless the target holds the right rows. It is then dropped, so that its merges slow no
   * other load.
   */
  void verify(Case load, long counted) throws IOException {
    String found = takeChecksum(load);
    String expected = checksums.get(contentOf(load));
    boolean isCounted = counted == rows + load.smallTables() * Orders.CHANGED.rows(rows);
    if (load == Case.ODBC_FETCH
        ? !isCounted
        : !found.equals(expected) || (load.isMirror() && !isCounted)) {
      throw new IOException(
          "%s is wrong: it counted %s rows, and left the count and checksum %s in place of %s"
              .formatted(load.label, counted, found, expected));
    }
    MoreFiles.deleteDirectoryContents(
        Files.createDirectories(folder.path().resolve("report")),
        RecursiveDeleteOption.ALLOW_INSECURE);
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }

  private void startMySql() throws IOException {
    MySqlServer mySql = resources.register(MySqlServer.startMySql(MYSQL_HOME.orElseThrow()));
    mySql.sql("mysql", "SET @total = " + rows + ";\n" + resource("orders-mysql.sql"));
    String password = "${" + mySql.passwordVariable() + "}";
    mySqlVariables.put(
        "MYSQL_URL",
        mySql.jdbcUrl("bench").replace(password, mySql.password())
            + "&sslMode=DISABLED&allowPublicKeyRetrieval=true");
    mySqlVariables.put(
        "MYSQL_ODBC",
        mySql.connectionString("bench").replace(password, mySql.password())
            + ";SSLMODE=DISABLED;GET_SERVER_PUBLIC_KEY=1");
  }

  private void mergeOrders(Case load) throws IOException {
    clickHouse.sql("SYSTEM START MERGES " + load.target + ".orders");
    clickHouse.sql(
        "OPTIMIZE TABLE "
            + load.target
            + ".orders FINAL SETTINGS optimize_skip_merged_partitions = 1");
  }

  private void make(Orders orders) throws IOException {
    if (made.add(orders)) {
      make(orders.base());
      postgres.sql("postgres", orders.definition(rows));
    }
  }

  /** Each month has a quarter of the orders, under keys of its own. */
  private void makeMonths(Case load) throws IOException {
    String table = "bench.months" + load.months();
    clickHouse.sql(
        """
        CREATE TABLE %s (%s) ENGINE = MergeTree PARTITION BY toYYYYMM(created_at) ORDER BY id AS
        SELECT * REPLACE (id + month * %s AS id, addMonths(toDateTime64('2024-01-10', 6, 'UTC'), month) AS created_at)
        FROM (SELECT * FROM %s WHERE id <= %3$s) ARRAY JOIN range(%s) AS month
        """
            .formatted(
                table,
                load.orders.targetColumns(),
                rows / 4,
                tableFunction(Orders.ORDERS),
                load.months()));
    clickHouse.sql("OPTIMIZE TABLE " + table + " FINAL");
  }

  private String takeChecksum(Case load) throws IOException {
    if (load.isMirror()) {
      String ofOrders = clickHouse.sql(CHECKSUM + load.target + ".orders");
      // The others' tables stay for their next night.
      clickHouse.sql(
          load == Case.MIRROR_FIRST
              ? "DROP DATABASE first SYNC"
              : "SYSTEM STOP MERGES " + load.target + ".orders");
      return ofOrders;
    }
    String checksum = clickHouse.sql(CHECKSUM + "bench." + load.target);
    clickHouse.sql("DROP TABLE bench." + load.target + " SYNC");
    return checksum;
  }

  private String tableFunction(Orders orders) {
    return "postgresql('%s:%s', 'postgres', '%s', 'etl', '%s')"
        .formatted(Loopback.HOST, postgres.port(), orders.table(), postgres.password());
  }

  /** Equal for two cases that must leave the same rows. */
  private static List<Object> contentOf(Case load) {
    return List.of(
        load.orders, load.hasContract(), load.startsFull(), load.months(), load.isMirror());
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(Databases.class, name), UTF_8);
  }
}
