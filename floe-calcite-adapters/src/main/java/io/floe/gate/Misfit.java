package io.floe.gate;

import com.google.common.collect.Sets;
import io.floe.batch.ColumnType;
import io.floe.config.Severity;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A column that no value of the query can reach, as its types alone tell.
 *
 * @param rejects whether that keeps its rows out. Else it is loaded as NULL
 */
public record Misfit(String problem, String remedy, boolean rejects) {
  private static final Set<ColumnType.Kind> NUMBERS =
      Sets.immutableEnumSet(
          ColumnType.Kind.BOOLEAN,
          ColumnType.Kind.INTEGER,
          ColumnType.Kind.FLOAT,
          ColumnType.Kind.DECIMAL);
  private static final Set<ColumnType.Kind> DATES =
      Sets.immutableEnumSet(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP);

  public static List<Misfit> in(Contract contract) {
    return contract.feeds().stream().flatMap(feed -> of(feed, contract).stream()).toList();
  }

  private static Optional<Misfit> of(Feed feed, Contract contract) {
    boolean rejectsNull =
        contract.required().contains(contract.feeds().indexOf(feed))
            && contract.severityOfNull(feed) != Severity.WARN;
    if (feed.input().isEmpty()) {
      return Optional.of(
          new Misfit(
              "The query has no column for %s, which %s."
                  .formatted(
                      feed.name(),
                      rejectsNull ? "is required, so no row can be accepted" : "is loaded as NULL"),
              "Select it under that name, give it a source, or take it out of the entity.",
              rejectsNull));
    }
    ColumnType given = feed.input().orElseThrow().column().type();
    // Declared as text, a value is judged by its spelling.
    ColumnType wanted =
        feed.declared()
            .map(column -> Cast.typeOf(column.type()))
            .filter(declared -> declared.isBytes() || neverCasts(given, declared))
            .orElse(feed.checkedType());
    if (!neverCasts(given, wanted)) {
      return Optional.empty();
    }
    return Optional.of(
        new Misfit(
            "The query gives %s as %s, which never casts to %s."
                .formatted(feed.name(), given, wanted.kind()),
            "Convert it in the query, or change its type in the entity and the target.",
            rejectsNull || (contract.severity() != Severity.WARN && !contract.rules().coerces())));
  }

  private static boolean neverCasts(ColumnType from, ColumnType to) {
    return (NUMBERS.contains(from.kind()) && DATES.contains(to.kind()))
        || (DATES.contains(from.kind()) && NUMBERS.contains(to.kind()));
  }
}
