package io.floe.gate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.batch.Violation;
import io.floe.config.DeclaredType;
import io.floe.config.Schema;
import io.floe.config.Severity;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that one load's rows must satisfy: an entity's rules, bound to the target's own types.
 *
 * @param feeds the columns that are written, declared ones first
 * @param required positions in {@code feeds}, in the order of their errors
 * @param keys likewise, with the primary key last
 */
public record Contract(
    Severity severity, List<Feed> feeds, List<Integer> required, List<List<Integer>> keys) {
  /**
   * One written column.
   *
   * @param input absent if the entity declares the column but the query does not feed it
   */
  public record Feed(Column target, Optional<Input> input, Optional<DeclaredType> declared) {}

  /** A column of the query. */
  public record Input(int index, ColumnType type) {}

  /**
   * Binds a schema whose names are the target's own.
   *
   * @param written the target's columns that are fed or declared, in the statement's order
   */
  public static Contract bind(
      Severity severity, Schema schema, List<Column> written, Map<String, Input> inputs) {
    Map<String, Schema.Declared> declared =
        Maps.uniqueIndex(schema.columns(), Schema.Declared::name);
    Map<String, Column> targets = Maps.uniqueIndex(written, Column::name);
    List<String> names = List.copyOf(Sets.union(declared.keySet(), targets.keySet()));
    List<Feed> feeds = new ArrayList<>();
    for (String name : names) {
      feeds.add(
          new Feed(
              requireNonNull(targets.get(name)),
              Optional.ofNullable(inputs.get(name)),
              Optional.ofNullable(declared.get(name)).map(Schema.Declared::type)));
    }
    Set<String> required = new LinkedHashSet<>();
    schema.columns().stream()
        .filter(column -> !column.nullable())
        .forEach(column -> required.add(column.name()));
    required.addAll(schema.primaryKey());
    written.stream()
        .filter(column -> !column.nullable())
        .forEach(column -> required.add(column.name()));
    List<List<Integer>> keys =
        Stream.concat(schema.uniqueKeys().stream(), Stream.of(schema.primaryKey()))
            .filter(key -> !key.isEmpty())
            .map(key -> key.stream().map(names::indexOf).toList())
            .toList();
    return new Contract(
        severity, List.copyOf(feeds), required.stream().map(names::indexOf).toList(), keys);
  }

  /** The columns of an accepted batch. */
  public List<Column> written() {
    return feeds.stream().map(Feed::target).toList();
  }

  /** Every rule that a row could break, in the order of checking. */
  public List<Violation> rules() {
    return Streams.concat(
            required.stream().map(column -> Violation.notNull(nameOf(column))),
            feeds.stream()
                .filter(feed -> feed.input.isPresent())
                .map(feed -> Violation.castError(feed.target.name())),
            keys.stream().map(this::duplicateOf))
        .toList();
  }

  String nameOf(int column) {
    return feeds.get(column).target.name();
  }

  Violation duplicateOf(List<Integer> key) {
    return Violation.unique(key.stream().map(this::nameOf).toList());
  }
}
