package io.floe.sql.catalog;

import com.google.common.collect.Iterables;
import io.floe.batch.Execution;
import io.floe.config.PartitionSpec;
import io.floe.error.ErrorCode;
import io.floe.error.Spelling;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Matches a connection's {@code partitions} to the tables of one schema. A key is a table of the
 * default schema, or has its schema in front.
 */
public record PartitionKeys(SourceNamespace schema) {
  /**
   * Throws if a key's column cannot be split. Returns the keys that name no table of any schema.
   */
  public List<String> check() {
    Set<String> unused = new LinkedHashSet<>(all().keySet());
    List<SourceNamespace> others =
        unused.stream()
            .filter(key -> key.contains("."))
            .map(key -> key.substring(0, key.indexOf('.')))
            .distinct()
            .flatMap(name -> schema.sibling(name).stream())
            .toList();
    for (SourceNamespace home : Iterables.concat(List.of(schema), others)) {
      new PartitionKeys(home)
          .tables()
          .forEach(
              (key, table) ->
                  table.ifPresent(
                      found -> {
                        home.relation(found);
                        unused.remove(key);
                      }));
    }
    return List.copyOf(unused);
  }

  /** The same without asking the database for its tables. */
  Optional<PartitionSpec> of(String table) {
    return all().isEmpty()
        ? Optional.empty()
        : Spelling.resolve(schema.schema() + "." + table, all().keySet())
            .or(() -> Spelling.resolve(table, all().keySet()).filter(key -> schema.isDefault()))
            .map(all()::get);
  }

  /** It warns of the keys that name no table of this schema. */
  Optional<PartitionSpec> of(String table, Execution execution) {
    Optional<PartitionSpec> found = Optional.empty();
    for (Map.Entry<String, Optional<String>> key : tables().entrySet()) {
      if (key.getValue().isEmpty()) {
        execution.warn(
            ErrorCode.UNUSED_PARTITIONS.warning(
                "The partitions of %s name the table %s, which does not exist."
                    .formatted(schema.label(), key.getKey())));
      } else if (key.getValue().get().equals(table)) {
        found = Optional.ofNullable(all().get(key.getKey()));
      }
    }
    return found;
  }

  /** The keys that are meant for this schema, each with its table. */
  private Map<String, Optional<String>> tables() {
    Map<String, Optional<String>> tables = new LinkedHashMap<>();
    for (String key : all().keySet()) {
      String prefix = schema.schema() + ".";
      if (key.regionMatches(true, 0, prefix, 0, prefix.length())) {
        tables.put(key, schema.find(key.substring(prefix.length())));
      } else if (schema.isDefault() && (!key.contains(".") || schema.find(key).isPresent())) {
        tables.put(key, schema.find(key));
      }
    }
    return tables;
  }

  private Map<String, PartitionSpec> all() {
    return schema.database().partitions();
  }
}
