package io.floe.clickhouse.view;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.TargetTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table, and all that an insert into it feeds on its server.
 *
 * @param tables the root first
 * @param hidden the views and tables that belong here, but that the user may not see or the driver
 *     does not know
 */
public record ViewGraph(List<TargetTable> tables, List<Edge> edges, List<TableName> hidden) {
  /** A view, and the table whose inserts it gets. */
  public record Edge(TableName source, MaterializedView view) {}

  public static ViewGraph of(ClickHouseServer server, TargetTable root, Cancellation cancellation) {
    List<TargetTable> tables = new ArrayList<>(List.of(root));
    List<Edge> edges = new ArrayList<>();
    List<TableName> hidden = new ArrayList<>();
    Set<TableName> seen = new HashSet<>(Set.of(root.name()));
    for (int next = 0; next < tables.size(); next++) {
      TargetTable source = tables.get(next);
      for (TableName name : source.topology().views()) {
        List<MaterializedView> found = MaterializedView.read(server, name.filter(), cancellation);
        if (found.isEmpty()) {
          hidden.add(name);
          continue;
        }
        MaterializedView view = found.get(0);
        edges.add(new Edge(source.name(), view));
        if (seen.add(view.table())) {
          TargetTable.find(server, view.table(), cancellation)
              .ifPresentOrElse(tables::add, () -> hidden.add(view.table()));
        }
      }
    }
    return new ViewGraph(List.copyOf(tables), List.copyOf(edges), List.copyOf(hidden));
  }

  public TargetTable root() {
    return tables.get(0);
  }

  public TargetTable table(TableName name) {
    return tables.stream().filter(table -> table.name().equals(name)).findFirst().orElseThrow();
  }

  /** The views' tables that keep rows. */
  public List<TargetTable> viewTables() {
    return tables.stream().skip(1).filter(table -> !table.engine().isNull()).toList();
  }

  public boolean isInner(TableName table) {
    return edgesInto(table).stream().anyMatch(edge -> edge.view.inner());
  }

  /** The tables by way of which rows get to that one, with the root. */
  public Set<TableName> upstreamOf(TableName table) {
    Set<TableName> found = new LinkedHashSet<>();
    Deque<TableName> waiting = new ArrayDeque<>(List.of(table));
    while (!waiting.isEmpty()) {
      edgesInto(waiting.pop()).stream().map(Edge::source).filter(found::add).forEach(waiting::add);
    }
    return found;
  }

  /**
   * Whether it has the same views and definitions. A table that was swapped for its like is the
   * same.
   */
  public boolean isLike(ViewGraph other) {
    return edges.equals(other.edges)
        && hidden.equals(other.hidden)
        && definitions().equals(other.definitions());
  }

  private List<Optional<String>> definitions() {
    return Lists.transform(tables, table -> table.current().map(TargetTable::definition));
  }

  List<Edge> edgesInto(TableName table) {
    return edges.stream().filter(edge -> edge.view.table().equals(table)).toList();
  }
}
