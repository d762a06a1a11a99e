package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.merge.MergeRequirements;
import io.floe.clickhouse.table.CannotStage;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.clickhouse.view.AlignedPartitions;
import io.floe.clickhouse.view.ViewGraph;
import io.floe.clickhouse.view.ViewRequirements;
import io.floe.config.WriteMode;
import io.floe.config.option.Options;
import io.floe.config.option.PublishMode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table on one server that a staged load writes to, with the views that it feeds there. A
 * Distributed target has one on each shard.
 *
 * @param rebuilds whether a merge builds the next rows, in place of appending to a
 *     ReplacingMergeTree
 * @param aligned as {@link AlignedPartitions#find} gives it
 */
record Destination(
    WriteRequest request, ViewGraph graph, boolean rebuilds, Map<TableName, String> aligned) {
  /** Throws {@link CannotStage}. */
  static Destination plan(WriteRequest request, Options options, Cancellation cancellation) {
    TargetTable target = request.target();
    if (!target.engine().isMergeTree()) {
      throw new CannotStage(
          "the engine of %s is %s".formatted(target.name(), target.engine().name()),
          "Load a table of the MergeTree family");
    }
    boolean rebuilds = MergeRequirements.rebuilds(request);
    boolean replaces = rebuilds || request.mode().isOverwrite();
    checkKind(target, target, options);
    ViewGraph graph = ViewGraph.of(request.server(), target, cancellation);
    ViewRequirements views = new ViewRequirements(request.server(), graph, cancellation);
    views.checkShadows();
    graph.tables().forEach(table -> checkKind(table, target, options));
    new Grants(request, cancellation).checkStaging(graph, replaces || target.isChanged());
    checkWidening(request, graph);
    if (!replaces || graph.viewTables().isEmpty()) {
      return new Destination(request, graph, rebuilds, Map.of());
    }
    views.checkSoleFeeder();
    Map<TableName, String> aligned =
        options.rebuildViews() || !mayKeepPartitions(request, cancellation)
            ? Map.of()
            : new AlignedPartitions(request.server(), graph, cancellation).find();
    for (TargetTable table : graph.viewTables()) {
      // A merge keeps a partition's other rows, but not what its expired ones once gave a view.
      if (!options.rebuildViews() && (rebuilds || !aligned.containsKey(table.name()))) {
        views.checkNoHistory(table);
      }
    }
    return new Destination(request, graph, rebuilds, aligned);
  }

  Destination on(ClickHouseServer server) {
    return new Destination(request.on(server, request.target()), graph, rebuilds, aligned);
  }

  boolean replaces() {
    return rebuilds || request.mode().isOverwrite();
  }

  /**
   * Whether a replacement swaps that table. Any other has its partitions replaced where it stands.
   */
  boolean swaps(TargetTable table) {
    return swaps(table, graph);
  }

  static boolean swaps(TargetTable table, ViewGraph graph) {
    return !table.kind().isReplicated() && !graph.isInner(table.name());
  }

  /** In another time zone than the tables', a view's day may span two of the target's. */
  private static boolean mayKeepPartitions(WriteRequest request, Cancellation cancellation) {
    return request.mode() != WriteMode.OVERWRITE
        && !request.target().isChanged()
        && !request.settings().containsKey("session_timezone")
        && request
            .server()
            .queryIfAllowed("SELECT * FROM system.mutations LIMIT 0", cancellation)
            .isPresent();
  }

  /**
   * A view would cut a wider value down to its own table's type, and a partition would get another
   * id.
   */
  private static void checkWidening(WriteRequest request, ViewGraph graph) {
    TargetTable target = request.target();
    for (TargetTable.Field before : target.current().map(TargetTable::columns).orElse(List.of())) {
      if (target.typeOf(before.name()).equals(before.type())) {
        continue;
      }
      if (before.inPartitionKey() && request.mode() == WriteMode.OVERWRITE_PARTITIONS) {
        throw new CannotStage(
            before.name() + " is in the key of the partitions that are overwritten",
            "Overwrite the whole table once");
      }
      for (ViewGraph.Edge edge : graph.edges()) {
        Set<String> read = SqlToken.namesIn(edge.view().query().sql());
        if (edge.source().equals(target.name())
            && (read.contains(before.name())
                || edge.view().query().sql().matches("(?s).*(SELECT|[,.]) ?\\*.*"))) {
          throw new CannotStage(
              "its view "
                  + edge.view().name()
                  + " reads "
                  + before.name()
                  + ", and might cut its wider values",
              "Widen the view's table first, then the target");
        }
      }
    }
  }

  private static void checkKind(TargetTable table, TargetTable target, Options options) {
    if (table.kind().isReplicated() && options.publish() != PublishMode.STAGED) {
      throw new CannotStage(
          "%s is a %s, for which staging has not been run on a current server"
              .formatted(table.name(), table.engine().name()),
          "Ask for floe.publish = 'staged'");
    }
    // Such a database would send the statements to servers that do not have the staged rows.
    if (!table.topology().isInAtomicDatabase() && target.kind() != Topology.Kind.SHARED) {
      throw new CannotStage(
          "%s engine is %s"
              .formatted(
                  table.equals(target)
                      ? "its database's"
                      : "the database " + table.name().database() + "'s",
                  table.topology().databaseEngine()),
          "Load a table of an Atomic database");
    }
  }
}
