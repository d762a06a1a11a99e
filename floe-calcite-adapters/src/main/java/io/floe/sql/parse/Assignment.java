package io.floe.sql.parse;

import com.google.common.collect.Iterables;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code name = value} of SET or SETTINGS.
 *
 * @param written absent for a {@code ?}
 * @param parameter the index of that {@code ?} in the statement
 */
public record Assignment(String name, Optional<String> written, int parameter) {
  static Assignment of(List<Lexeme> lexemes, int parameter, String remedy) {
    int equals = Iterables.indexOf(lexemes, lexeme -> lexeme.is("=", "TO"));
    List<Lexeme> value = lexemes.subList(equals + 1, lexemes.size());
    // Several tokens are one value only if they touch, as in -1 or 512MiB.
    boolean oneValue =
        IntStream.range(1, value.size())
                .allMatch(i -> value.get(i).start() == value.get(i - 1).end())
            && value.stream()
                .noneMatch(
                    lexeme -> lexeme.is(",", ";", "'") || (lexeme.is("?") && value.size() > 1));
    if (equals < 1 || value.isEmpty() || !oneValue) {
      throw new FloeException(
          ErrorCode.SYNTAX,
          "An option takes one name and one value",
          remedy + ", with text in single quotes");
    }
    return new Assignment(
        Lexeme.join(lexemes.subList(0, equals)),
        value.get(0).is("?") ? Optional.empty() : Optional.of(Lexeme.join(value)),
        parameter);
  }

  public String value(List<@Nullable Object> parameters) {
    return written.orElseGet(
        () -> {
          Object value = parameters.get(parameter);
          if (value == null || value instanceof byte[]) {
            throw new FloeException(
                ErrorCode.BAD_OPTION,
                name + " cannot be NULL or binary",
                "Give it a text, a number or a boolean");
          }
          return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
        });
  }
}
