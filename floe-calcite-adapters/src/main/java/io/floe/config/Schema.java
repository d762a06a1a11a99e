package io.floe.config;

import io.floe.config.option.Severity;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An entity's rules for its columns.
 *
 * @param uniqueKeys in the order of checking, without the primary key
 */
public record Schema(
    List<Declared> columns,
    List<String> primaryKey,
    List<List<String>> uniqueKeys,
    List<Reference> references,
    List<Check> checks,
    List<Check> assertions,
    Matching matching) {
  public static final Schema NONE =
      new Schema(
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          new Matching(NameStyle.NONE, false, false));

  /** One entry of {@code schema.columns}, with its entry of {@code pii.columns}. */
  public record Declared(
      String name,
      DeclaredType type,
      boolean nullable,
      boolean trim,
      ValueFormat format,
      Optional<String> source,
      Optional<Mask> mask) {
    public boolean isDropped() {
      return mask.filter(rule -> rule.strategy() == Mask.Strategy.DROP).isPresent();
    }

    Declared named(String other) {
      return new Declared(other, type, nullable, trim, format, source, mask);
    }

    public Declared masked(Optional<Mask> rule) {
      return new Declared(name, type, nullable, trim, format, source, rule);
    }
  }

  /**
   * An SQL predicate: over the cast row, or for an assertion over all accepted rows.
   *
   * @param severity absent if the load's severity applies
   */
  public record Check(String name, String expression, Optional<Severity> severity) {}

  /**
   * Columns whose values must stand in another table.
   *
   * @param columns as the entity or the target names them
   * @param table its qualified name in SQL
   * @param key that table's columns, in the same order
   * @param severity absent if the load's severity applies
   */
  public record Reference(
      String name,
      List<String> columns,
      List<String> table,
      List<String> key,
      Optional<Severity> severity) {}

  /** How BY NAME finds each column, and which mismatches stop the load. */
  public record Matching(NameStyle style, boolean refusesMissing, boolean refusesExtra) {}

  public boolean hasMasks() {
    return columns.stream().anyMatch(column -> column.mask.isPresent());
  }

  /** The tables that its references name. */
  public List<List<String>> referenced() {
    return references.stream().map(Reference::table).toList();
  }

  public Optional<Declared> column(String name) {
    return columns.stream().filter(column -> column.name.equals(name)).findFirst();
  }

  /** Every key, with the primary one last. */
  public List<List<String>> keys() {
    return Stream.concat(uniqueKeys.stream(), Stream.of(primaryKey))
        .filter(key -> !key.isEmpty())
        .toList();
  }

  Schema renamed(UnaryOperator<String> translation) {
    UnaryOperator<List<String>> key = names -> names.stream().map(translation).toList();
    return new Schema(
        columns.stream().map(column -> column.named(translation.apply(column.name))).toList(),
        key.apply(primaryKey),
        uniqueKeys.stream().map(key).toList(),
        references,
        checks,
        assertions,
        matching);
  }

  public Schema with(List<Declared> others) {
    return new Schema(others, primaryKey, uniqueKeys, references, checks, assertions, matching);
  }
}
