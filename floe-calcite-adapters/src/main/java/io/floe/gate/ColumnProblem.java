package io.floe.gate;

import com.google.common.collect.Sets;
import io.floe.config.option.Severity;
import io.floe.gate.cast.Cast;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.rule.Contract;
import io.floe.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A column that can get no value from the query, judged by types alone. A diagnosis reports it.
 *
 * @param rejects whether that keeps its rows out. Else it is loaded as NULL
 */
public record ColumnProblem(String problem, String remedy, boolean rejects) {
  private static final Set<ColumnType.Kind> NUMBERS =
      Sets.immutableEnumSet(
          ColumnType.Kind.BOOLEAN,
          ColumnType.Kind.INTEGER,
          ColumnType.Kind.FLOAT,
          ColumnType.Kind.DECIMAL);
  private static final Set<ColumnType.Kind> DATES =
      Sets.immutableEnumSet(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP);

  public static List<ColumnProblem> in(Contract contract) {
    return contract.mappings().stream().flatMap(mapping -> of(mapping, contract).stream()).toList();
  }

  private static Optional<ColumnProblem> of(ColumnMapping mapping, Contract contract) {
    boolean rejectsNull =
        contract.required().contains(contract.mappings().indexOf(mapping))
            && contract.severityOfNull(mapping) != Severity.WARN;
    if (mapping.input().isEmpty()) {
      return Optional.of(
          new ColumnProblem(
              "The query has no column for %s, which %s."
                  .formatted(
                      mapping.name(),
                      rejectsNull ? "is required, so no row can be accepted" : "is loaded as NULL"),
              "Select it under that name, give it a source, or take it out of the entity.",
              rejectsNull));
    }
    ColumnType given = mapping.input().orElseThrow().column().type();
    // Declared as text, a value is judged by its spelling.
    ColumnType wanted =
        mapping
            .declared()
            .map(column -> Cast.typeOf(column.type()))
            .filter(declared -> declared.isBytes() || neverCasts(given, declared))
            .orElse(mapping.checkedType());
    if (!neverCasts(given, wanted)) {
      return Optional.empty();
    }
    return Optional.of(
        new ColumnProblem(
            "The query gives %s as %s, which never casts to %s."
                .formatted(mapping.name(), given, wanted.kind()),
            "Convert it in the query, or change its type in the entity and the target.",
            rejectsNull || (contract.severity() != Severity.WARN && !contract.rules().coerces())));
  }

  private static boolean neverCasts(ColumnType from, ColumnType to) {
    return (NUMBERS.contains(from.kind()) && DATES.contains(to.kind()))
        || (DATES.contains(from.kind()) && NUMBERS.contains(to.kind()));
  }
}
