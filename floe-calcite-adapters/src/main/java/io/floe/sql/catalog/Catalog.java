package io.floe.sql.catalog;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Execution;
import io.floe.config.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.run.RunRecord;
import io.floe.run.RunStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractSchema;

/** Every schema, for one statement. Nothing is kept longer, so a new or altered table is seen. */
public final class Catalog {
  private final Map<String, Namespace> namespaces = new LinkedHashMap<>();

  /** A table that a name led to, with that name in its exact letter case. */
  public record Found(Namespace namespace, List<String> name) {
    public String table() {
      return name.get(name.size() - 1);
    }
  }

  public Catalog(
      Collection<Database> databases,
      RunStore store,
      Optional<RunRecord> lastRun,
      Options options,
      Execution execution) {
    for (Database database : databases) {
      namespaces.put(
          database.name(),
          new SourceNamespace(
              database, () -> database.source().defaultSchema(execution), options, execution));
    }
    namespaces.put("floe", new RunNamespace(store, lastRun));
  }

  public Map<String, Namespace> namespaces() {
    return Collections.unmodifiableMap(namespaces);
  }

  /** Takes {@code connection.table} or {@code connection.schema.table}. */
  public Found find(List<String> name) {
    String written = String.join(".", name);
    if (name.size() < 2 || name.size() > 3) {
      throw new FloeException(
          ErrorCode.TABLE_NOT_FOUND,
          "There is no table " + written,
          "Write <schema>.<table>, where the schema is one of "
              + String.join(", ", namespaces.keySet()));
    }
    if (name.get(0).equalsIgnoreCase("src")) {
      throw FloeException.unsupported("The schema src", "Select from the source's connection");
    }
    String connection =
        Spelling.resolve(name.get(0), namespaces.keySet())
            .orElseThrow(
                () ->
                    new FloeException(
                        ErrorCode.TABLE_NOT_FOUND,
                        "There is no connection " + name.get(0) + " for the table " + written,
                        Spelling.suggest(name.get(0), namespaces.keySet())));
    Namespace namespace = requireNonNull(namespaces.get(connection));
    List<String> exact = new ArrayList<>(List.of(connection));
    if (name.size() == 3) {
      SourceNamespace other =
          namespace
              .sibling(name.get(1))
              .orElseThrow(
                  () ->
                      new FloeException(
                          ErrorCode.TABLE_NOT_FOUND,
                          "There is no schema or database "
                              + name.get(1)
                              + " for the table "
                              + written,
                          "Check its name, and the user's grants"));
      exact.add(other.schema());
      namespace = other;
    }
    exact.add(namespace.require(name.get(name.size() - 1)));
    return new Found(namespace, List.copyOf(exact));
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
}
