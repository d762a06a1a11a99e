package io.floe.load.plan;

import java.util.List;
import java.util.Map;

/**
 * Where a load's values come from, by names alone.
 *
 * @param columns by the target's column, the source columns that its values are computed from
 */
public record Provenance(List<Dataset> inputs, Map<String, List<Field>> columns) {
  public static final Provenance NONE = new Provenance(List.of(), Map.of());

  /**
   * A table that is read, or a source's own query whose tables cannot be told.
   *
   * @param family of its database, such as {@code postgresql}
   * @param name a table's schema and name, or the query's name in SQL
   */
  public record Dataset(String connection, String family, List<String> name, boolean isQuery) {}

  /** With the flag, its values arrive as they are, but for the cast. */
  public record Field(Dataset dataset, String name, boolean isUnchanged) {}
}
