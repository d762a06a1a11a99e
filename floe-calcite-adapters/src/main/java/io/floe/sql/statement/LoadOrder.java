package io.floe.sql.statement;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.floe.config.Entity;
import io.floe.sql.catalog.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts what is referenced before what refers to it, and else keeps the order. */
record LoadOrder(SessionState session) {
  List<EntityChoice.Item> of(List<EntityChoice.Item> items) {
    List<EntityChoice.Item> ordered = new ArrayList<>();
    Set<EntityChoice.Item> seen = Sets.newIdentityHashSet();
    items.forEach(item -> add(item, items, seen, ordered));
    return ordered;
  }

  /**
   * A mirror's entities in groups, each of which may load side by side once those before it have
   * ended.
   */
  List<List<Entity>> inGroups(List<Entity> entities) {
    List<List<Entity>> groups = new ArrayList<>();
    List<Entity> rest = entities;
    while (!rest.isEmpty()) {
      List<Entity> waiting = rest;
      Map<Boolean, List<Entity>> byWaiting =
          rest.stream()
              .collect(
                  Collectors.partitioningBy(
                      entity ->
                          entity.rules().schema().referenced().stream()
                              .anyMatch(
                                  table ->
                                      waiting.stream()
                                          .anyMatch(
                                              other ->
                                                  !other.name().equals(entity.name())
                                                      && session.names(
                                                          table,
                                                          other.sink().accepted(),
                                                          false)))));
      // Where all wait, some refer to each other, and one must begin.
      List<Entity> group =
          requireNonNull(byWaiting.get(false)).isEmpty()
              ? List.of(inACycle(rest))
              : requireNonNull(byWaiting.get(false));
      groups.add(group);
      Set<String> done = group.stream().map(Entity::name).collect(toSet());
      rest = rest.stream().filter(entity -> !done.contains(entity.name())).toList();
    }
    return groups;
  }

  private Entity inACycle(List<Entity> entities) {
    return ((EntityChoice.Single)
            of(entities.stream()
                    .<EntityChoice.Item>map(entity -> new EntityChoice.Single(entity, false))
                    .toList())
                .get(0))
        .entity();
  }

  private void add(
      EntityChoice.Item item,
      List<EntityChoice.Item> all,
      Set<EntityChoice.Item> seen,
      List<EntityChoice.Item> ordered) {
    if (seen.add(item)) {
      List<List<String>> referenced =
          item instanceof EntityChoice.Tables tables
              ? tables.mirror().referenced()
              : ((EntityChoice.Single) item).entity().rules().schema().referenced();
      for (List<String> table : referenced) {
        all.stream()
            .filter(other -> loads(other, table))
            .forEach(other -> add(other, all, seen, ordered));
      }
      ordered.add(item);
    }
  }

  private boolean loads(EntityChoice.Item item, List<String> table) {
    return item instanceof EntityChoice.Tables tables
        ? session.mayLoad(tables.mirror(), table)
        : session.names(table, ((EntityChoice.Single) item).entity().sink().accepted(), false);
  }
}
