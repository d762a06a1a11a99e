package io.floe.sql.system;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.config.Entity;
import io.floe.config.option.Options;
import io.floe.source.SourceCatalog;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.plan.Query;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.relation.Basis;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Relation;
import io.floe.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A query in the driver's own SQL, as a table of another. Only the choice of columns is pushed into
 * it.
 */
record QueryView(String name, QueryPlanner planner, Query query) implements Relation {
  static Relation of(Entity entity, Catalog catalog, Options options) {
    QueryPlanner planner = new QueryPlanner(catalog, options.pushdown());
    Query query = planner.analyse(entity);
    SourceCatalog.checkDistinct(query.names());
    return new QueryView(entity.name(), planner, query);
  }

  @Override
  public List<Column> columns() {
    return Streams.zip(plan().columns().stream(), query.names().stream(), Column::named).toList();
  }

  @Override
  public Relation select(List<Integer> columns) {
    return new QueryView(name, planner, query.select(columns.isEmpty() ? List.of(0) : columns));
  }

  @Override
  public WantedColumn wanted(int column) {
    return query.wanted().get(column);
  }

  @Override
  public Optional<Basis> basis() {
    return Optional.of(new Basis.View(query.root()));
  }

  @Override
  public Map<String, Object> explain() {
    return ImmutableMap.of("entity", name, "columns", query.names());
  }

  @Override
  public BatchStream open(Execution execution) {
    return plan().open(execution);
  }

  private QueryPlan plan() {
    return planner.optimize(query).plan();
  }
}
