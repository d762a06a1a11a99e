package io.floe.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One range of a split read, as plain values for another process.
 *
 * @param conditions in the source's own SQL
 * @param snapshot the name of the one that all ranges are read from, if there is one
 */
public record SourceRange(List<String> conditions, @Nullable String snapshot) {
  /** All the rows, for one reader. */
  public static final SourceRange WHOLE = new SourceRange(List.of(), null);
}
