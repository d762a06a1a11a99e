package io.floe.cli.output;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A run's gauges, in Prometheus' text format. Its maps go by an entity's escaped name. */
public final class Metrics {
  private static final String LAST_SUCCESS = "floe_last_success_timestamp_seconds";
  private static final Pattern LAST_SUCCESS_SAMPLE =
      Pattern.compile("(?md)^" + LAST_SUCCESS + "\\{entity=\"(.*)\"} (\\d{1,18})$");

  private final RunResult result;
  private final SortedMap<String, EntityRun> loads = new TreeMap<>();
  private final SortedMap<String, Long> lastSuccesses = new TreeMap<>();

  public Metrics(RunResult result) {
    this.result = result;
    for (EntityRun run : result.entities()) {
      loads.put(label(run), run);
      if (run.isPublished()) {
        noteSuccess(label(run), run.finishedAt().getEpochSecond());
      }
    }
  }

  /** Whether an entity's last success lies in an earlier run. */
  public boolean needsHistory() {
    return !result.entities().stream().allMatch(EntityRun::isPublished);
  }

  /**
   * Takes an entity's latest published load from the ledger. That has other jobs' entities too,
   * whose samples would collide with those in their own files.
   */
  public void recall(EntityRun published) {
    EntityRun own = loads.get(label(published));
    if (own != null || isOfFailedMirror(published)) {
      noteSuccess(label(published), published.finishedAt().getEpochSecond());
    }
    // Else a retry that finds nothing to do would hide the rejects of the load before it.
    if (own != null && own.isSkipped()) {
      loads.put(label(published), published);
    }
  }

  /**
   * Takes the last successes from the file that is replaced, for when the ledger is unreadable or
   * purged. After a failure that includes the entities which the run did not reach.
   */
  public void carryOver(String earlierText) {
    for (MatchResult sample : LAST_SUCCESS_SAMPLE.matcher(earlierText).results().toList()) {
      String entity = requireNonNull(sample.group(1));
      if (loads.containsKey(entity) || result.failure().isPresent()) {
        noteSuccess(entity, Long.parseLong(sample.group(2)));
      }
    }
  }

  public String text() {
    return gauge("floe_rows", "Rows that the load read.", loads, run -> run.counts().rows())
        + gauge(
            "floe_accepted_rows",
            "Rows that the load accepted.",
            loads,
            run -> run.counts().accepted())
        + gauge(
            "floe_rejected_rows",
            "Rows that the load rejected.",
            loads,
            run -> run.counts().rejected())
        + gauge("floe_duration_seconds", "How long the load took.", loads, Metrics::seconds)
        + gauge(
            LAST_SUCCESS,
            "When a load was last published, in Unix time.",
            lastSuccesses,
            time -> time);
  }

  /** A mirror that could not list its tables is recorded under its own name. */
  private boolean isOfFailedMirror(EntityRun table) {
    return result.entities().stream()
        .anyMatch(run -> run.error().isPresent() && table.entity().startsWith(run.entity() + "."));
  }

  private void noteSuccess(String entity, long epochSecond) {
    lastSuccesses.merge(entity, epochSecond, Math::max);
  }

  private static <T> String gauge(
      String name, String help, Map<String, T> entities, Function<T, Object> value) {
    StringBuilder text =
        new StringBuilder("# HELP " + name + " " + help + "\n# TYPE " + name + " gauge\n");
    entities.forEach(
        (entity, fact) ->
            text.append(name + "{entity=\"" + entity + "\"} " + value.apply(fact) + "\n"));
    return text.toString();
  }

  private static String seconds(EntityRun run) {
    return BigDecimal.valueOf(run.duration().toMillis(), 3).stripTrailingZeros().toPlainString();
  }

  private static String label(EntityRun run) {
    return run.entity().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
