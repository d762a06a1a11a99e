package io.floe.source;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A table's columns, in its own order.
 *
 * @param key its primary key; empty if it has none
 */
public record TableDescription(List<SourceColumn> columns, List<String> key) {
  /** From the columns and the keys of many tables, by their names. */
  public static Map<String, TableDescription> of(
      Collection<String> tables,
      ListMultimap<String, SourceColumn> columns,
      ListMultimap<String, String> keys) {
    return Maps.toMap(
        tables,
        table ->
            new TableDescription(List.copyOf(columns.get(table)), List.copyOf(keys.get(table))));
  }
}
