package io.floe.clickhouse.view;

import static java.util.stream.Collectors.toSet;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.CannotStage;
import io.floe.clickhouse.table.RowPolicies;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TargetTable;
import io.floe.error.FloeException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Refuses the views whose tables would not come out right from a staged publication. */
public record ViewRequirements(
    ClickHouseServer server, ViewGraph graph, Cancellation cancellation) {

  /** A copy of each view must give, over staged rows, what the view gives over an insert. */
  public void checkShadows() {
    if (!graph.hidden().isEmpty()) {
      throw new CannotStage(
          "it feeds "
              + graph.hidden().get(0)
              + ", which this user may not see, or which is no materialized view",
          "Grant the user the same on it as on the target");
    }
    for (ViewGraph.Edge edge : graph.edges()) {
      TargetTable table = graph.table(edge.view().table());
      if (!table.engine().isMergeTree() && !table.engine().isNull()) {
        throw cannotShadow(
            edge, "writes to the " + table.engine().name() + " table " + table.name());
      }
      if (graph.upstreamOf(table.name()).contains(table.name())) {
        throw cannotShadow(edge, "feeds itself");
      }
      checkQuery(edge);
    }
  }

  /** A view's table can be built anew only if the target is all that it has its rows from. */
  public void checkSoleFeeder() {
    Set<TableName> ours = graph.edges().stream().map(edge -> edge.view().name()).collect(toSet());
    Set<TableName> fed = graph.tables().stream().skip(1).map(TargetTable::name).collect(toSet());
    Map<TableName, TableName> forwarded = new HashMap<>();
    for (List<String> row :
        server.query(
            "SELECT database, name, engine, engine_full FROM system.tables WHERE engine IN ('Buffer', 'Distributed')",
            cancellation)) {
      new TableEngine(row.get(2), row.get(3), "")
          .destination()
          .ifPresent(table -> forwarded.put(new TableName(row.get(0), row.get(1)), table));
    }
    for (MaterializedView view : MaterializedView.read(server, "1", cancellation)) {
      TableName table = forwarded.getOrDefault(view.table(), view.table());
      if (fed.contains(table) && !ours.contains(view.name())) {
        throw new CannotStage(
            "its view's table %s is also fed by %s, whose rows a rebuild would lose"
                .formatted(table, view.name()),
            "Give each source a table of its own");
      }
    }
    for (TargetTable table : graph.viewTables()) {
      if (table.kind().isReplicated() != graph.root().kind().isReplicated()) {
        throw new CannotStage(
            "only one of it and its view's table %s is replicated, so that other servers may have fed that table"
                .formatted(table.name()),
            "Replicate both, or neither");
      }
    }
  }

  /** Rows that have expired on the way to a view's table cannot be put into it again. */
  public void checkNoHistory(TargetTable viewTable) {
    for (TableName upstream : graph.upstreamOf(viewTable.name())) {
      if (graph.table(upstream).hasTtl()) {
        throw new CannotStage(
            "%s has a TTL, so that its view's table %s may hold history which a rebuild would lose"
                .formatted(upstream, viewTable.name()),
            "Set floe.rebuild_views = true to rebuild it from the rows that the target then has");
      }
    }
  }

  private void checkQuery(ViewGraph.Edge edge) {
    ViewQuery query = edge.view().query();
    if (!query.tables().contains(edge.source()) || query.readsUnqualified(edge.source().table())) {
      throw cannotShadow(edge, "does not name " + edge.source() + " with its database");
    }
    if (query.sql().contains("[HIDDEN]")) {
      throw cannotShadow(edge, "holds a secret, which ClickHouse does not show");
    }
    if (!Collections.disjoint(
        SqlToken.namesIn(query.sql()), graph.table(edge.source()).ephemeral())) {
      throw cannotShadow(edge, "reads an EPHEMERAL column, which is not staged");
    }
    List<TableName> joined =
        query.tables().stream().filter(name -> !name.equals(edge.source())).toList();
    checkJoined(edge, joined, new HashSet<>());
    if (server.queryIfAllowed("DESCRIBE (" + query.sql() + ")", cancellation).isEmpty()) {
      throw cannotShadow(edge, "has a query that this user cannot run");
    }
  }

  /** Plain views are looked into. */
  private void checkJoined(ViewGraph.Edge edge, List<TableName> tables, Set<TableName> seen) {
    for (TableName name : tables) {
      if (graph.tables().stream().anyMatch(table -> table.name().equals(name))
          || graph.edges().stream().anyMatch(other -> other.view().name().equals(name))) {
        throw cannotShadow(edge, "also reads " + name + ", which the same load changes");
      }
      if (!seen.add(name)) {
        continue;
      }
      for (List<String> row :
          server.query(
              "SELECT engine, as_select FROM system.tables WHERE " + name.filter(), cancellation)) {
        TableEngine engine = new TableEngine(row.get(0), "", "");
        if (engine.isView()) {
          checkJoined(edge, new ViewQuery(row.get(1)).tables(), seen);
        }
        if (!isReadWhole(name, engine)) {
          throw cannotShadow(edge, "reads " + name + ", of which this user may not read every row");
        }
      }
    }
  }

  /** The real view may read it with the rights of another user. */
  private boolean isReadWhole(TableName table, TableEngine engine) {
    try {
      return engine.isMergeTree()
          ? !RowPolicies.hideRows(server, table, cancellation)
          : server
              .queryIfAllowed("SELECT 1 FROM " + table.sql() + " LIMIT 0", cancellation)
              .isPresent();
    } catch (FloeException e) {
      if (e.fault().number() != ClickHouseErrors.ACCESS_DENIED) {
        throw e;
      }
      return false;
    }
  }

  private static CannotStage cannotShadow(ViewGraph.Edge edge, String problem) {
    return new CannotStage(
        "its materialized view " + edge.view().name() + " " + problem,
        "Change that view, or the user's grants");
  }
}
