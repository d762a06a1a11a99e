package io.floe.clickhouse.staging;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.CopySettings;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.clickhouse.view.ViewGraph;
import io.floe.config.option.SettingTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Computes what an insert would write to the tables of a target's views, without touching any of
 * them. Each view gets a copy that reads a copy of its source and writes to a copy of its table.
 */
public record ShadowViews(
    WriteRequest request, ViewGraph graph, StagingTables tables, Cancellation cancellation) {
  /** A view that fails must fail the load, and equal blocks are no repeats. */
  private static final Map<String, String> PINNED =
      Map.of(
          "materialized_views_ignore_errors",
          "0",
          "deduplicate_blocks_in_dependent_materialized_views",
          "0");

  /**
   * Runs the views that lead to those tables.
   *
   * @param copies by a view's table, the empty table that is to get its rows
   * @param sources each what follows FROM in a query of rows that have the target's columns
   */
  public void fill(Map<TableName, StagingRecord> copies, List<String> sources) {
    if (copies.isEmpty() || sources.isEmpty()) {
      return;
    }
    Map<TableName, TableName> shadows =
        new HashMap<>(Maps.transformValues(copies, StagingRecord::name));
    List<StagingRecord> temporary = new ArrayList<>();
    for (TableName between :
        copies.keySet().stream()
            .flatMap(table -> graph.upstreamOf(table).stream())
            .distinct()
            .toList()) {
      if (!shadows.containsKey(between)) {
        StagingRecord conduit = tables.conduit(graph.table(between));
        temporary.add(conduit);
        shadows.put(between, conduit.name());
      }
    }
    for (ViewGraph.Edge edge : graph.edges()) {
      TableName to = shadows.get(edge.view().table());
      if (to != null) {
        temporary.add(
            tables.view(
                graph.root(),
                to,
                edge.view()
                    .query()
                    .reading(edge.source(), requireNonNull(shadows.get(edge.source())))));
      }
    }
    String columns = Sql.names(graph.root().stored());
    for (String source : sources) {
      request
          .server()
          .work(
              "INSERT INTO %s (%s) SELECT * FROM (SELECT %2$s FROM %s SETTINGS final = 0)"
                  .formatted(
                      requireNonNull(shadows.get(graph.root().name())).sql(), columns, source),
              settings(),
              cancellation);
    }
    // Before any swap, so that no copy of a view can come to hang on a real table.
    Lists.reverse(temporary).forEach(tables::drop);
  }

  /** The user's too, under which the real views would have run. */
  private Map<String, String> settings() {
    Map<String, String> settings =
        new HashMap<>(Maps.filterValues(request.settings(), value -> !SettingTemplate.isIn(value)));
    // They would hide rows of the target from its views.
    settings.keySet().removeIf(name -> name.startsWith("additional_"));
    settings.putAll(request.server().features().thoseKnown(PINNED, cancellation));
    return CopySettings.over(settings, request.server(), cancellation);
  }
}
