package io.floe.cli.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Prints a run's results as a table, its violations as a bar chart, and the query that lists its
 * rejected rows.
 */
record Summary(String runId, RunResult result, Terminal terminal) {
  private static final int LONGEST_BAR = 24;
  private static final int MOST_BARS = 20;

  /** Empty if no entity started. */
  String text() {
    if (result.entities().isEmpty()) {
      return "";
    }
    return Stream.of(table(), chart(), rejects())
        .filter(part -> !part.isEmpty())
        .collect(joining("\n", "\n", "\n"));
  }

  private String table() {
    TextTable table = new TextTable(4, 5, 6, 7);
    table.add("entity", "target", "status", "target state", "rows", "accepted", "rejected", "time");
    for (EntityRun entity : result.entities()) {
      table.add(
          entity.entity(),
          entity.target(),
          entity.status(),
          entity.targetState(),
          NumberFormats.count(entity.counts().rows()),
          NumberFormats.count(entity.counts().accepted()),
          NumberFormats.count(entity.counts().rejected()),
          NumberFormats.time(entity.duration()));
    }
    return table.text();
  }

  private String chart() {
    List<Violation> all =
        result.violations().stream()
            .sorted(Comparator.comparingLong(Violation::count).reversed())
            .toList();
    if (all.isEmpty()) {
      return "";
    }
    TextTable chart = new TextTable(4);
    chart.add("entity", "rule", "column", "severity", "violations", "");
    for (Violation violation : all.subList(0, Math.min(all.size(), MOST_BARS))) {
      chart.add(
          violation.entity(),
          violation.rule(),
          requireNonNullElse(violation.column(), ""),
          violation.severity(),
          NumberFormats.count(violation.count()),
          // Rounded up, so that the rarest still shows.
          terminal.bar(
              (int) Math.ceil((double) LONGEST_BAR * violation.count() / all.get(0).count())));
    }
    return all.size() <= MOST_BARS
        ? chart.text()
        : chart.text() + "and " + (all.size() - MOST_BARS) + " more: " + query("*", "violations");
  }

  private String rejects() {
    return result.totals().rejected() == 0
        ? ""
        : "To list the rejected rows, in floe sql or any client:\n  "
            + query("entity, row_index, errors, row_data", "rejected");
  }

  /** The driver has accepted the id, so it holds no quote. */
  private String query(String columns, String table) {
    return "SELECT %s FROM floe.%s WHERE run_id = '%s';\n".formatted(columns, table, runId);
  }
}
