package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ServerFeatures;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.clickhouse.table.CannotStage;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.clickhouse.view.ViewGraph;
import io.floe.config.Login;
import io.floe.config.WriteMode;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Asks the server what the connection's user may do. */
record Grants(WriteRequest request, Cancellation cancellation) {
  private static final String OWN = "SELECT, INSERT, CREATE TABLE, DROP TABLE";

  /** Takes a list as GRANT does. Absent if the server cannot tell. */
  Optional<Boolean> has(String grants) {
    ServerFeatures features = request.server().features();
    if (!features.takes(ServerFeatures.Syntax.CHECK_GRANT, cancellation)) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          request.server().row("CHECK GRANT " + grants, cancellation).get(0).equals("1"));
    } catch (FloeException e) {
      if (e.code() != ErrorCode.CLICKHOUSE_FAILED) {
        throw e;
      }
      features.learnsItLacks(ServerFeatures.Syntax.CHECK_GRANT, e);
      return Optional.empty();
    }
  }

  /** Throws unless the user may stage beside each of the tables, and publish into it. */
  void checkStaging(ViewGraph graph, boolean replaces) {
    Set<String> exact = new LinkedHashSet<>();
    Set<String> advice = new LinkedHashSet<>();
    Set<String> trials = new LinkedHashSet<>();
    for (TargetTable table : graph.tables()) {
      // A name that stands for any staging table, so that a grant on their prefix is enough.
      String staging = table.name().sibling(StagingRecord.PREFIX + "0").sql();
      boolean isRoot = table.equals(graph.root());
      String own = OWN + (isRoot && !graph.edges().isEmpty() ? ", CREATE VIEW, DROP VIEW" : "");
      boolean swaps = replaces && Destination.swaps(table, graph);
      String sync = table.kind().isReplicated() ? ", SYSTEM SYNC REPLICA" : "";
      String engine = table.engine().unreplicatedName();
      exact.add(own + (replaces ? ", ALTER DELETE ON " : " ON ") + staging);
      exact.add(
          (swaps ? OWN : replaces ? "SELECT, INSERT, ALTER DELETE" : "INSERT, ALTER DELETE")
              + sync
              + " ON "
              + table.name().sql());
      advice.add("%s, ALTER DELETE%s ON %s.*".formatted(own, sync, table.name().database()));
      exact.add("TABLE ENGINE ON " + engine);
      trials.add(
          "RENAME TABLE IF EXISTS %s TO %s"
              .formatted(staging, table.name().sibling(StagingRecord.PREFIX + "1").sql()));
      trials.add("ALTER TABLE " + staging + " DELETE WHERE 0");
      trials.add("CREATE TABLE %s AS %1$s ENGINE = %s".formatted(staging, engine));
      if (!own.equals(OWN)) {
        exact.add("TABLE ENGINE ON Null");
        trials.add("CREATE VIEW %s AS SELECT * FROM %1$s".formatted(staging));
      }
    }
    List<String> system =
        request.mode() == WriteMode.OVERWRITE_PARTITIONS
            ? List.of("parts", "mutations")
            : replaces ? List.of("parts") : List.of();
    system.forEach(table -> exact.add("SELECT ON system." + table));
    system.forEach(table -> trials.add("SELECT * FROM system." + table + " LIMIT 0"));
    if (!has(String.join(", ", exact))
        .orElseGet(
            () ->
                trials.stream().allMatch(trial -> request.server().allows(trial, cancellation)))) {
      advice.add("SELECT ON system.parts");
      exact.stream()
          .filter(grant -> grant.matches("TABLE ENGINE.*|SELECT ON system.*"))
          .forEach(advice::add);
      throw new CannotStage(
          "the user " + request.server().config().login() + " lacks grants",
          "GRANT " + String.join(", ", advice));
    }
  }

  /** Throws if the server says that batches cannot go into the target itself. */
  void checkDirect() {
    TableName table = request.target().name();
    require("INSERT(" + Sql.names(request.columnNames()) + ")", "INSERT", table);
    if (request.mode() == WriteMode.OVERWRITE) {
      require("TRUNCATE", "TRUNCATE", table);
    }
    if (!request.key().isEmpty()
        && request.mode() != WriteMode.OVERWRITE
        && !request.hasUserToken()) {
      require("SELECT(" + Sql.names(request.key()) + ")", "SELECT", table);
    }
  }

  /** A profile can forbid what the grants allow. */
  void checkNotReadOnly() {
    List<String> readOnly =
        request.server().row("SELECT toUInt8(getSetting('readonly'))", cancellation);
    if (!readOnly.get(0).equals("0")) {
      throw request.unfit(
          "cannot be written by "
              + request.server().config().login()
              + ", whose profile has readonly set",
          "Use a user with readonly = 0");
    }
  }

  private void require(String exact, String privilege, TableName table) {
    if (!has(exact + " ON " + table.sql()).orElse(true)) {
      Login user = request.server().config().login();
      throw request.unfit(
          "cannot be loaded, since the user %s lacks %s".formatted(user, privilege),
          "GRANT %s ON %s TO %s".formatted(privilege, table.sql(), Sql.name(user.user())));
    }
  }
}
