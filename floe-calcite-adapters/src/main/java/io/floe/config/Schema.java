package io.floe.config;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An entity's rules for its columns.
 *
 * @param uniqueKeys in the order of checking, without the primary key
 */
public record Schema(
    List<Declared> columns, List<String> primaryKey, List<List<String>> uniqueKeys) {
  public static final Schema NONE = new Schema(List.of(), List.of(), List.of());

  /** One entry of {@code schema.columns}. */
  public record Declared(String name, DeclaredType type, boolean nullable) {}

  /** The same rules, with every column name translated. */
  public Schema renamed(UnaryOperator<String> translation) {
    UnaryOperator<List<String>> key = names -> names.stream().map(translation).toList();
    return new Schema(
        columns.stream()
            .map(
                column ->
                    new Declared(translation.apply(column.name), column.type, column.nullable))
            .toList(),
        key.apply(primaryKey),
        uniqueKeys.stream().map(key).toList());
  }
}
