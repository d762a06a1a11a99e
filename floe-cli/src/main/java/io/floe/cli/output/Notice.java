package io.floe.cli.output;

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
public record Notice(int code, String message) {
  private static final Pattern CODE = Pattern.compile("FLOE-(\\d{4}): ");

  /** A run's record keeps only its error's message, so the code is taken from there. */
  public static Notice of(String message) {
    Matcher code = CODE.matcher(message);
    return new Notice(code.lookingAt() ? Integer.parseInt(code.group(1)) : 0, message);
  }

  public static Notice of(Throwable thrown) {
    return of(
        thrown instanceof SQLException ? String.valueOf(thrown.getMessage()) : thrown.toString());
  }

  public static List<Notice> allOf(@Nullable SQLWarning first) {
    List<Notice> warnings = new ArrayList<>();
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      warnings.add(of(warning));
    }
    return List.copyOf(warnings);
  }

  /** Prints a chain of warnings on standard error. */
  public static void warn(@Nullable SQLWarning first) {
    allOf(first).forEach(warning -> System.err.println(warning.asWarning()));
  }

  boolean isAbort() {
    return code == 4001;
  }

  /** Whether it is about a connection, a variable that one lacks, or a table that one lacks. */
  public boolean callsForDiagnosis() {
    return code / 1000 == 3 || code == 1004 || code == 2003;
  }

  public String asError() {
    return "error: " + message;
  }

  public String asWarning() {
    return "warning: " + message;
  }
}
