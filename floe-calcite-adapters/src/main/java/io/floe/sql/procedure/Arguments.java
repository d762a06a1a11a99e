package io.floe.sql.procedure;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a procedure of that name was called with. */
record Arguments(String procedure, List<@Nullable Object> values) {
  private static final List<String> COUNTS = List.of("no arguments", "one text", "two texts");

  /** Throws unless there is a text for each placeholder, which the error then shows. */
  List<String> texts(String... placeholders) {
    if (values.size() != placeholders.length
        || !values.stream().allMatch(String.class::isInstance)) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "floe.%s takes %s"
              .formatted(
                  procedure,
                  Iterables.get(COUNTS, placeholders.length, placeholders.length + " texts")),
          Arrays.stream(placeholders)
              .map(placeholder -> "'" + placeholder + "'")
              .collect(joining(", ", "Write CALL floe." + procedure + "(", ")")));
    }
    return values.stream().map(String::valueOf).toList();
  }
}
