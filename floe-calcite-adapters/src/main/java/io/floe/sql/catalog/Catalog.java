package io.floe.sql.catalog;

import io.floe.batch.Execution;
import io.floe.config.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.run.RunRecord;
import io.floe.run.RunStore;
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

  /** A table that a name led to. */
  public record Found(Namespace namespace, String table) {}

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
    Namespace own =
        Spelling.resolve(name.get(0), namespaces.keySet())
            .map(namespaces::get)
            .orElseThrow(
                () ->
                    new FloeException(
                        ErrorCode.TABLE_NOT_FOUND,
                        "There is no connection " + name.get(0) + " for the table " + written,
                        Spelling.suggest(name.get(0), namespaces.keySet())));
    Namespace namespace =
        name.size() == 2
            ? own
            : own.sibling(name.get(1))
                .orElseThrow(
                    () ->
                        new FloeException(
                            ErrorCode.TABLE_NOT_FOUND,
                            "There is no schema or database "
                                + name.get(1)
                                + " for the table "
                                + written,
                            "Check its name, and the user's grants"));
    String table = name.get(name.size() - 1);
    return new Found(namespace, namespace.find(table).orElseThrow(() -> namespace.notFound(table)));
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
        name.get(name.size() - 1), new RelationTable(() -> found.namespace.relation(found.table)));
  }
}
