package io.floe.sql.catalog;

import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.source.TableEntry;
import io.floe.sql.relation.Relation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The schema {@code src}: each entity's own query, as a view.
 *
 * @param planner plans the query of an entity that has it in the driver's own SQL
 * @param read gets each query that is used
 */
record EntityNamespace(
    SessionState session,
    Execution execution,
    Function<Entity, Relation> planner,
    Set<Entity.Query> read)
    implements Namespace {
  static final String NAME = "src";

  @Override
  public String label() {
    return "the schema src, which has a view for each entity with a query";
  }

  @Override
  public List<TableEntry> tables() {
    return session.config().entities().stream()
        .filter(entity -> entity.query().isPresent())
        .map(entity -> new TableEntry(entity.name(), true))
        .toList();
  }

  @Override
  public Relation relation(String table) {
    Entity entity =
        session.config().entities().stream()
            .filter(each -> each.name().equals(table))
            .findFirst()
            .orElseThrow();
    read.add(entity.query().orElseThrow());
    return entity.query().orElseThrow() instanceof Entity.NativeQuery query
        ? session
            .database(query.connection())
            .reader(Map.of(), query.fetchSize())
            .query(entity, query, execution)
        : planner.apply(entity);
  }
}
