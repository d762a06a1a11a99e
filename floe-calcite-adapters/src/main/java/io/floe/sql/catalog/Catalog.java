package io.floe.sql.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RelationTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractSchema;

/**
 * Resolves a statement's table names among all schemas. It lives for one statement, so a new or
 * altered table is seen by the next.
 */
public final class Catalog {
  public static final String SYSTEM_SCHEMA = "floe";

  private final Map<String, Namespace> namespaces = new LinkedHashMap<>();
  private final Execution execution;
  private final Set<Entity.Query> viewsRead = new HashSet<>();
  private final Set<String> viewsBeingPlanned = new HashSet<>();

  /** A table that a name led to, with that name in its exact letter case. */
  public record Found(Namespace namespace, List<String> name) {
    public String table() {
      return name.get(name.size() - 1);
    }
  }

  /**
   * @param system the schema {@code floe}
   * @param planner plans the query of an entity that has it in the driver's own SQL
   */
  public Catalog(
      SessionState session,
      Options options,
      Execution execution,
      Namespace system,
      BiFunction<Entity, Catalog, Relation> planner) {
    this.execution = execution;
    for (Database database : session.databases()) {
      namespaces.put(
          database.name(), new SourceNamespace(database, Optional.empty(), options, execution));
    }
    namespaces.put(SYSTEM_SCHEMA, system);
    Namespace queries =
        new EntityNamespace(session, execution, entity -> view(entity, planner), viewsRead);
    if (!queries.tables().isEmpty()) {
      namespaces.put(EntityNamespace.NAME, queries);
    }
  }

  /** Of the statement that it lives for. */
  public Execution execution() {
    return execution;
  }

  /** Whether the statement uses an entity's query that holds a variable. */
  public boolean readsVaryingQuery() {
    return viewsRead.stream().anyMatch(Entity.Query::varies);
  }

  public Map<String, Namespace> namespaces() {
    return Collections.unmodifiableMap(namespaces);
  }

  /** A configured database, by its name. */
  public SourceNamespace connection(String name) {
    Set<String> names = Maps.filterValues(namespaces, SourceNamespace.class::isInstance).keySet();
    Optional<String> exact = Spelling.resolve(name, names);
    if (exact.isEmpty()) {
      throw notFound(
          "There is no connection of the name that was given", Spelling.suggest(name, names));
    }
    return (SourceNamespace) requireNonNull(namespaces.get(exact.get()));
  }

  /** Takes {@code connection.table} or {@code connection.schema.table}. */
  public Found find(List<String> name) {
    Found home = namespaceOf(name);
    return new Found(
        home.namespace,
        ImmutableList.<String>builder()
            .addAll(home.name)
            .add(home.namespace.require(name.get(name.size() - 1)))
            .build());
  }

  /** The same for a table that need not exist. Its own name is not in the result. */
  public Found namespaceOf(List<String> name) {
    String written = String.join(".", name);
    if (name.size() < 2 || name.size() > 3) {
      throw notFound(
          "There is no table " + written,
          "Write <schema>.<table>, where the schema is one of "
              + String.join(", ", namespaces.keySet()));
    }

    Optional<String> known = Spelling.resolve(name.get(0), namespaces.keySet());
    if (known.isEmpty()) {
      throw notFound(
          "There is no connection " + name.get(0) + " for the table " + written,
          Spelling.suggest(name.get(0), namespaces.keySet()));
    }
    String connection = known.get();
    Namespace namespace = requireNonNull(namespaces.get(connection));
    List<String> exact = new ArrayList<>(List.of(connection));
    if (name.size() == 3) {
      Optional<SourceNamespace> other = namespace.sibling(name.get(1));
      if (other.isEmpty()) {
        throw notFound(
            "There is no schema or database " + name.get(1) + " for the table " + written,
            "Check its name, and the user's grants");
      }
      exact.add(other.get().schema());
      namespace = other.get();
    }
    return new Found(namespace, List.copyOf(exact));
  }

  /** Takes {@code connection} or {@code connection.schema}. */
  public Namespace schema(List<String> name) {
    Optional<Namespace> first =
        Spelling.resolve(name.get(0), namespaces.keySet()).map(namespaces::get);
    return (name.size() == 1
            ? first
            : first
                .filter(known -> name.size() == 2)
                .<Namespace>flatMap(known -> known.sibling(name.get(1))))
        .orElseThrow(
            () ->
                notFound(
                    "There is no schema " + String.join(".", name),
                    Spelling.suggest(name.get(0), namespaces.keySet())));
  }

  /** Makes a table known to Calcite under the name that the statement uses for it. */
  public void register(List<String> name, SchemaPlus root) {
    SchemaPlus schema = root;
    for (String part : name.subList(0, name.size() - 1)) {
      SchemaPlus existing = schema.subSchemas().get(part);
      schema = existing != null ? existing : schema.add(part, new AbstractSchema());
    }
    Found found = find(name);
    schema.add(
        name.get(name.size() - 1),
        new RelationTable(() -> found.namespace.relation(found.table())));
  }

  private Relation view(Entity entity, BiFunction<Entity, Catalog, Relation> planner) {
    if (!viewsBeingPlanned.add(entity.name())) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The query of the entity " + entity.name() + " reads itself through the schema src",
          "Have it read its tables");
    }
    try {
      return planner.apply(entity, this);
    } finally {
      viewsBeingPlanned.remove(entity.name());
    }
  }

  private static FloeException notFound(String problem, String remedy) {
    return new FloeException(ErrorCode.TABLE_NOT_FOUND, problem, remedy);
  }
}
