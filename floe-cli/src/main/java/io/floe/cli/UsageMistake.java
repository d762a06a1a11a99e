package io.floe.cli;

import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Words a mistake in the arguments. picocli quotes them, and a variable's value may be a secret.
 */
record UsageMistake(ParameterException mistake, List<String> arguments) {
  String message() {
    if (mistake instanceof UnmatchedArgumentException unknown
        && !unknown.getUnmatched().isEmpty()) {
      return unknown(unknown.getUnmatched().get(0));
    }
    String message = String.valueOf(mistake.getMessage());
    // Longest first, since one may contain another.
    for (String argument :
        arguments.stream().sorted(Comparator.comparingInt(String::length).reversed()).toList()) {
      if (argument.contains("=")) {
        message = message.replace("'" + argument + "'", "'" + withoutValue(argument) + "'");
      }
    }
    return message;
  }

  /** After a --var it may be the rest of a value, where quotes or the equals sign were left out. */
  private String unknown(String argument) {
    boolean followsVariable =
        arguments.stream()
            .takeWhile(earlier -> !earlier.equals(argument))
            .anyMatch(earlier -> earlier.startsWith(ConfigOption.VAR));
    return followsVariable
        ? "An argument after a --var is unknown. It is not shown, since it may be part of a secret."
        : "Unknown argument: '" + withoutValue(argument) + "'";
  }

  private static String withoutValue(String argument) {
    return argument.replaceFirst("(?s)=.*", "=...");
  }
}
