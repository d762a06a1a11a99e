package io.floe.cli;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An error or a warning.
 *
 * @param code the driver's number, or 0 if the message has none
 */
record Notice(int code, String message) {
  private static final Pattern CODE = Pattern.compile("FLOE-(\\d{4}): ");

  /** A run's record keeps only its error's message, so the code is taken from there. */
  static Notice of(String message) {
    Matcher code = CODE.matcher(message);
    return new Notice(code.lookingAt() ? Integer.parseInt(code.group(1)) : 0, message);
  }

  static Notice of(Throwable thrown) {
    return of(
        thrown instanceof SQLException ? String.valueOf(thrown.getMessage()) : thrown.toString());
  }

  static List<Notice> allOf(@Nullable SQLWarning first) {
    List<Notice> warnings = new ArrayList<>();
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      warnings.add(of(warning));
    }
    return List.copyOf(warnings);
  }

  boolean isAbort() {
    return code == 4001;
  }

  /** Whether it is about a connection, a variable that one lacks, or a table that one lacks. */
  boolean callsForDiagnosis() {
    return code / 1000 == 3 || code == 1004 || code == 2003;
  }

  String asError() {
    return "error: " + message;
  }

  String asWarning() {
    return "warning: " + message;
  }
}
