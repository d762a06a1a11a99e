package io.floe.sql.bind;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.config.NameStyle;
import io.floe.config.Schema;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.gate.cast.ColumnMapping;
import io.floe.ledger.SchemaMismatch;
import io.floe.type.Column;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which of a query's columns feeds which of the target's.
 *
 * @param positions in the query, by the target's name, in the query's order
 * @param sources the query's name, where BY NAME took a column of another
 */
record ColumnMatch(
    Map<String, Integer> positions, Map<String, String> sources, SchemaMismatch mismatch) {
  static ColumnMatch byPosition(TargetColumns target, List<String> fed, int width) {
    if (fed.size() != width) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "The query has %s columns, but %s takes %s: %s"
              .formatted(width, target.label(), fed.size(), String.join(", ", fed)),
          "Select one value for each, list the columns after the table's name, or add BY NAME");
    }
    return new ColumnMatch(
        Maps.toMap(fed, fed::indexOf),
        Map.of(),
        new SchemaMismatch(
            target.rules().schema().columns().size(), width, List.of(), List.of(), false));
  }

  /**
   * Declared columns choose first. With a list, only the listed columns are fed, and each must be.
   */
  static ColumnMatch byName(
      TargetColumns target, Optional<List<String>> listed, List<String> names) {
    Schema schema = target.rules().schema();
    NameStyle style = schema.matching().style();
    List<String> offered = names.stream().map(style::apply).toList();
    List<String> declared = Lists.transform(schema.columns(), Schema.Declared::name);
    Map<String, Integer> positions = new LinkedHashMap<>();
    List<String> wanted =
        Stream.concat(declared.stream(), target.named().stream())
            .distinct()
            .filter(column -> listed.map(only -> only.contains(column)).orElse(true))
            .toList();
    // An exact name is never taken by a column that only resembles it.
    Set<String> exact =
        wanted.stream()
            .map(target::sourceOf)
            .map(style::apply)
            .filter(offered::contains)
            .collect(toSet());
    for (String column : wanted) {
      String name = style.apply(target.sourceOf(column));
      find(name, offered, names)
          .filter(
              position ->
                  offered.get(position).equals(name) || !exact.contains(offered.get(position)))
          .filter(position -> declared.contains(column) || !positions.containsValue(position))
          .ifPresent(position -> positions.put(column, position));
    }
    List<String> unfed =
        listed.orElse(positions.isEmpty() ? wanted : List.of()).stream()
            .filter(column -> !positions.containsKey(column))
            .toList();
    if (!unfed.isEmpty()) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "BY NAME finds no column for %s of %s among the query's: %s"
              .formatted(String.join(", ", unfed), target.label(), String.join(", ", names)),
          "Rename the query's columns with AS, or give the entity's columns a source");
    }
    List<String> missing =
        declared.stream().filter(column -> !positions.containsKey(column)).toList();
    List<String> extra =
        IntStream.range(0, names.size())
            .filter(position -> !positions.containsValue(position))
            .mapToObj(names::get)
            .toList();
    return new ColumnMatch(
        ImmutableMap.<String, Integer>builder()
            .putAll(positions)
            .orderEntriesByValue(Comparator.naturalOrder())
            .buildOrThrow(),
        Maps.filterEntries(
            Maps.transformValues(positions, names::get),
            entry -> !entry.getKey().equals(entry.getValue())),
        new SchemaMismatch(
            declared.size(),
            names.size(),
            missing,
            extra,
            (schema.matching().refusesMissing() && !missing.isEmpty())
                || (schema.matching().refusesExtra() && !extra.isEmpty())));
  }

  /** The positions that feed something. */
  List<Integer> read() {
    return positions.values().stream().distinct().toList();
  }

  /** Takes the columns of a query that was narrowed to {@link #read}. */
  Map<String, ColumnMapping.Input> inputs(List<Column> columns) {
    List<Integer> read = read();
    return Maps.transformEntries(
        positions,
        (name, position) ->
            new ColumnMapping.Input(
                read.indexOf(position),
                columns.get(read.indexOf(position)),
                Optional.ofNullable(sources.get(name))));
  }

  private static Optional<Integer> find(String name, List<String> offered, List<String> names) {
    return Spelling.resolve(name, new LinkedHashSet<>(offered))
        .map(
            found -> {
              int first = offered.indexOf(found);
              int last = offered.lastIndexOf(found);
              if (first != last) {
                throw new FloeException(
                    ErrorCode.COLUMN_MISMATCH,
                    "The query's columns %s and %s both match the name %s"
                        .formatted(names.get(first), names.get(last), name),
                    "Rename one with AS, or leave it out");
              }
              return first;
            });
  }
}
