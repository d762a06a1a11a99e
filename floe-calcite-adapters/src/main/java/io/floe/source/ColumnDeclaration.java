package io.floe.source;

import java.util.List;
import java.util.Optional;

/**
 * What a database's catalog says of a column, in its own words.
 *
 * @param generated whether the database computes every value
 */
public record ColumnDeclaration(
    String type, Optional<String> defaultValue, boolean generated, String remarks) {
  public static ColumnDeclaration of(String type) {
    return new ColumnDeclaration(type, Optional.empty(), false, "");
  }

  /** From four values of a catalog's row, in the order of the components. */
  public static ColumnDeclaration of(List<String> values) {
    return new ColumnDeclaration(
        values.get(0),
        Optional.of(values.get(1)).filter(text -> !text.isEmpty()),
        Boolean.parseBoolean(values.get(2)),
        values.get(3));
  }
}
