package io.floe.ledger.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.TableEngine;
import io.floe.config.report.ReportConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.StoredJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ledger's tables for one session, and creates them when a statement first writes.
 * Thread-safe.
 */
public final class LedgerDatabase {
  /** With these, a server says that it has no Keeper, or no path for a KeeperMap. */
  private static final Set<Integer> NO_KEEPER_MAP = Set.of(36, 56, 139, 225);

  private final ReportConfig.InClickHouse config;
  private final Supplier<ClickHouseServer> connection;
  private volatile @Nullable LedgerTables known;

  /** What one server has of the ledger. */
  private record Found(ClickHouseServer server, String database, Map<String, TableEngine> engines) {
    /** Absent until the first table is there, whose engine decides about the others. */
    Optional<LedgerTables> tables() {
      Optional<TableEngine> rejects = Optional.ofNullable(engines.get(LedgerTables.REJECTS));
      return Optional.ofNullable(engines.get(LedgerTables.ENTRIES))
          .map(
              entries ->
                  new LedgerTables(
                      server,
                      database,
                      entries.isKeeperMap(),
                      !entries.isKeeperMap()
                          || rejects
                              .filter(engine -> engine.topology().isReplicated())
                              .isPresent()));
    }

    /** A view that is missing keeps no reader from the tables. */
    boolean hasTables() {
      return tables()
          .filter(
              tables ->
                  engines.containsKey(tables.entries(true).table())
                      && engines.containsKey(LedgerTables.REJECTS))
          .isPresent();
    }

    boolean isWhole() {
      return tables()
          .filter(
              tables ->
                  engines.keySet().containsAll(new LedgerSchema(tables).statements().keySet()))
          .isPresent();
    }
  }

  /** The connection is asked for on first use, and throws if it cannot be used. */
  public LedgerDatabase(ReportConfig.InClickHouse config, Supplier<ClickHouseServer> connection) {
    this.config = config;
    this.connection = connection;
  }

  ReportConfig.InClickHouse config() {
    return config;
  }

  ClickHouseServer connection() {
    return connection.get();
  }

  /** Absent if no run has created them yet. */
  Optional<LedgerTables> find(Cancellation cancellation) {
    LedgerTables tables = known;
    if (tables != null) {
      return Optional.of(tables);
    }
    List<Found> all = lookEverywhere(cancellation);
    Optional<LedgerTables> found =
        all.stream().filter(Found::hasTables).findFirst().flatMap(Found::tables);
    if (all.stream().allMatch(Found::isWhole)) {
      known = found.orElseThrow();
    }
    return found;
  }

  LedgerTables findOrCreate(Cancellation cancellation) {
    LedgerTables tables = known;
    if (tables == null) {
      List<Found> all = lookEverywhere(cancellation);
      // The choice is made once, so it is worth a longer look for a balancer.
      if (all.stream().allMatch(found -> found.tables().isEmpty())
          && connection().features().findsSeveralServers(cancellation)) {
        all = lookEverywhere(cancellation);
      }
      boolean isSeveral = all.size() > 1;
      tables = all.stream().map(found -> complete(found, isSeveral, cancellation)).toList().get(0);
      known = tables;
    }
    return tables;
  }

  /**
   * Throws if a run could not create or write the tables, as far as that can be told without
   * trying.
   */
  void checkWritable(Cancellation cancellation) {
    boolean exists = find(cancellation).isPresent();
    String grants =
        "SELECT, INSERT, ALTER DELETE"
            + (exists ? "" : ", CREATE TABLE, CREATE VIEW")
            + " ON "
            + Sql.name(config.database())
            + ".*";
    if (connection()
        .queryIfAllowed("CHECK GRANT " + grants, cancellation)
        .equals(Optional.of(List.of(List.of("0"))))) {
      throw new FloeException(
          ErrorCode.REPORT_FAILED,
          "The user " + connection().config().login() + " may not write the ledger",
          "GRANT " + grants);
    }
  }

  /** Whether the failure says that the database or one of its tables is not there. */
  static boolean isMissing(FloeException failure) {
    return failure.fault().number() == ClickHouseErrors.UNKNOWN_DATABASE
        || failure.fault().number() == ClickHouseErrors.UNKNOWN_TABLE;
  }

  /** Has the next statement look for the tables anew. */
  void forget() {
    known = null;
  }

  /** Says that a request to the ledger failed, and forgets what may be the cause. */
  FloeException explain(String verb, FloeException failure) {
    if (isMissing(failure) || failure.code().isOfAConnection()) {
      forget();
    }
    if (failure.code() == ErrorCode.CONNECTION_FAILED) {
      // A balancer may no longer lead to one of its servers.
      connection().refresh();
    }
    String problem =
        "Could not %s the ledger in the database %s of the connection %s"
            .formatted(verb, config.database(), config.connection());
    if (failure.code() != ErrorCode.CLICKHOUSE_FAILED) {
      return failure.code().isOfAConnection() ? failure.after(problem).lasting() : failure;
    }
    return new FloeException(
        ErrorCode.REPORT_FAILED,
        problem + ". " + failure.problem(),
        failure.fault().number() == ClickHouseErrors.ACCESS_DENIED
            ? "GRANT SELECT, INSERT, ALTER DELETE ON %s.*, and for the first run CREATE DATABASE, CREATE TABLE and CREATE VIEW"
                .formatted(Sql.name(config.database()))
            : failure.remedy());
  }

  private List<Found> lookEverywhere(Cancellation cancellation) {
    return connection().everyServer(cancellation).stream()
        .map(server -> look(server, cancellation))
        .toList();
  }

  private Found look(ClickHouseServer server, Cancellation cancellation) {
    Set<String> names =
        new LedgerSchema(new LedgerTables(server, config.database(), true, true))
            .statements()
            .keySet();
    Map<String, TableEngine> engines = new HashMap<>();
    for (List<String> row :
        server.query(
            "SELECT name, engine, comment FROM system.tables WHERE database = %s AND name IN (%s)"
                .formatted(
                    Sql.text(config.database()),
                    names.stream().map(Sql::text).collect(joining(", "))),
            cancellation)) {
      TableName table = new TableName(config.database(), row.get(0));
      StoredJson.checkVersion(
          "The table " + table,
          LedgerSchema.versionIn(row.get(2))
              .orElseThrow(
                  () ->
                      new FloeException(
                          ErrorCode.REPORT_FAILED,
                          "The ledger needs the name " + table + ", which another table has",
                          "Give report.clickhouse a database of its own")));
      engines.put(table.table(), new TableEngine(row.get(1), "", ""));
    }
    Found found = new Found(server, config.database(), engines);
    if (server.isPinned() && found.tables().filter(tables -> !tables.inKeeper()).isPresent()) {
      throw notShared("the ledger that one of them has was made for that server alone");
    }
    return found;
  }

  private LedgerTables complete(Found found, boolean isSeveral, Cancellation cancellation) {
    if (found.isWhole()) {
      return found.tables().orElseThrow();
    }
    ClickHouseServer server = found.server;
    if (found.tables().isEmpty()) {
      // A database that is not Atomic is on other servers too, whether or not they answer now.
      createEntries(
          new LedgerTables(
              server,
              config.database(),
              !createDatabase(server, cancellation).equals("Atomic") || isSeveral,
              true),
          cancellation);
    }
    // Another process may have been first.
    LedgerTables tables = look(server, cancellation).tables().orElseThrow();
    Maps.filterKeys(new LedgerSchema(tables).statements(), name -> !found.engines.containsKey(name))
        .values()
        .forEach(sql -> server.query(sql, cancellation));
    return look(server, cancellation).tables().orElseThrow();
  }

  /**
   * Returns its engine. The statement needs its grant even if it does nothing, so it is sent only
   * if it must be.
   */
  private String createDatabase(ClickHouseServer server, Cancellation cancellation) {
    String engine =
        "SELECT engine FROM system.databases WHERE name = " + Sql.text(config.database());
    if (server.query(engine, cancellation).isEmpty()) {
      server.query("CREATE DATABASE IF NOT EXISTS " + Sql.name(config.database()), cancellation);
    }
    return server.row(engine, cancellation).get(0);
  }

  private void createEntries(LedgerTables tables, Cancellation cancellation) {
    try {
      tables
          .server()
          .query(
              requireNonNull(new LedgerSchema(tables).statements().get(LedgerTables.ENTRIES)),
              cancellation);
    } catch (FloeException e) {
      throw tables.inKeeper() && NO_KEEPER_MAP.contains(e.fault().number())
          ? notShared("they have no KeeperMap. " + e.problem())
          : e;
    }
  }

  private FloeException notShared(String reason) {
    return new FloeException(
        ErrorCode.REPORT_FAILED,
        "Several servers answer at "
            + connection().config().url()
            + ", so the ledger's turns must go through Keeper, but "
            + reason,
        "Give report.clickhouse a connection to one server, or a new database on servers that have Keeper and keeper_map_path_prefix");
  }
}
