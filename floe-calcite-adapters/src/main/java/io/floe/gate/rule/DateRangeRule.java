package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.cast.CastOutcome;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stops a load at the first date that its column cannot hold, where the load may start again with a
 * wider one. Those columns must clamp.
 */
public final class DateRangeRule implements Rule {
  private final Set<String> columns;
  private final Set<String> tooNarrow = ConcurrentHashMap.newKeySet();

  public DateRangeRule(Set<String> columns) {
    this.columns = columns;
  }

  /** The columns for which it has stopped the load. */
  public Set<String> tooNarrow() {
    return Set.copyOf(tooNarrow);
  }

  /** Takes those for which it has stopped one of the load's tasks. */
  public void addTooNarrow(Set<String> found) {
    tooNarrow.addAll(found);
  }

  @Override
  public String name() {
    return "date_range";
  }

  @Override
  public List<Violation> violations() {
    return List.of();
  }

  @Override
  public Judge start(Context context) {
    return (batch, findings) -> {
      batch.columns().stream()
          .filter(
              cast ->
                  columns.contains(cast.mapping().name())
                      && !cast.rowsThat(CastOutcome.OUT_OF_RANGE).isEmpty())
          .forEach(cast -> tooNarrow.add(cast.mapping().name()));
      if (!tooNarrow.isEmpty()) {
        throw new FloeException(
            ErrorCode.COLUMN_MISMATCH,
            "A date is beyond the range of " + String.join(", ", tooNarrow),
            "Make the column a DateTime64(0, 'UTC')");
      }
    };
  }
}
