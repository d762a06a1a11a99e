package io.floe.cli;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads what {@code bin/floe demo} prints. */
final class Transcripts {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)\n== (\\S+) ==\n\n(.*?)(?=\n== |\nThese databases are removed)");

  private Transcripts() {}

  /** Each example's name and output, in the order of the run. */
  static List<Map.Entry<String, String>> in(String output) {
    return EXAMPLE
        .matcher(output)
        .results()
        .map(example -> Map.entry(example.group(1), example.group(2)))
        .toList();
  }

  /** Without what differs from run to run. */
  static String steady(String output) {
    return output
        .replaceAll("\\d{4}-\\d\\d-\\d\\dT\\d\\d-\\d\\d-\\d\\dZ-\\p{XDigit}{8}", "<run id>")
        .replaceAll("(?m)^( +(started_at|finished_at|duration_ms) +).*", "$1<time>");
  }
}
