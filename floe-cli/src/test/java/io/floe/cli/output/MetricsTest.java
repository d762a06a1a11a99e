package io.floe.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final String LAST = "floe_last_success_timestamp_seconds";
  private static final Notice FAILURE = Notice.of("FLOE-3001: down");

  private static EntityRun run(String entity, String status, long startedAt, long millis) {
    boolean loaded = status.equals("rejected");
    return new EntityRun(
        entity,
        "ch.t",
        status,
        loaded ? "published" : "untouched",
        false,
        loaded ? new EntityRun.Counts(12_000_000, 11_999_999, 1, 0, 1) : EntityRun.Counts.NONE,
        Instant.ofEpochSecond(startedAt),
        Duration.ofMillis(millis),
        Optional.of(FAILURE).filter(error -> status.equals("failed")));
  }

  private static Metrics of(EntityRun... runs) {
    return new Metrics(
        new RunResult(
            List.of(runs),
            List.of(),
            Stream.of(runs).flatMap(run -> run.error().stream()).findAny()));
  }

  private static List<String> samples(Metrics metrics, String name) {
    return metrics
        .text()
        .lines()
        .filter(line -> line.startsWith(name + "{"))
        .map(line -> line.substring(name.length()))
        .toList();
  }

  @Test
  void eachGaugeIsDescribedAndItsNumbersArePlain() {
    Metrics metrics =
        of(run("events", "rejected", 1_800_000_000, 20_000), run("b", "failed", 5, 1));

    assertThat(metrics.text())
        .isEqualTo(
            """
            # HELP floe_rows Rows that the load read.
            # TYPE floe_rows gauge
            floe_rows{entity="b"} 0
            floe_rows{entity="events"} 12000000
            # HELP floe_accepted_rows Rows that the load accepted.
            # TYPE floe_accepted_rows gauge
            floe_accepted_rows{entity="b"} 0
            floe_accepted_rows{entity="events"} 11999999
            # HELP floe_rejected_rows Rows that the load rejected.
            # TYPE floe_rejected_rows gauge
            floe_rejected_rows{entity="b"} 0
            floe_rejected_rows{entity="events"} 1
            # HELP floe_duration_seconds How long the load took.
            # TYPE floe_duration_seconds gauge
            floe_duration_seconds{entity="b"} 0.001
            floe_duration_seconds{entity="events"} 20
            # HELP floe_last_success_timestamp_seconds When a load was last published, in Unix time.
            # TYPE floe_last_success_timestamp_seconds gauge
            floe_last_success_timestamp_seconds{entity="events"} 1800000020
            """);
  }

  @Test
  void aNameIsEscapedAndReadBack() {
    String name = "a\"} 1\\n\n\ré";
    Metrics failed = of(run(name, "failed", 200, 0));

    failed.carryOver(of(run(name, "rejected", 100, 0)).text());

    assertThat(failed.text()).endsWith(LAST + "{entity=\"a\\\"} 1\\\\n\\n\ré\"} 100\n");
  }

  @Test
  void theLedgerTellsOnlyOfThisRunsEntitiesAndMirrors() {
    Metrics metrics =
        of(run("a", "failed", 900, 0), run("erp", "failed", 900, 0), run("s", "skipped", 900, 0));

    Stream.of("a", "erp.orders", "erp2", "s")
        .forEach(name -> metrics.recall(run(name, "rejected", 100, 0)));

    assertThat(samples(metrics, LAST))
        .containsExactly("{entity=\"a\"} 100", "{entity=\"erp.orders\"} 100", "{entity=\"s\"} 100");
    assertThat(samples(metrics, "floe_rejected_rows"))
        .containsExactly("{entity=\"a\"} 0", "{entity=\"erp\"} 0", "{entity=\"s\"} 1");
  }

  @Test
  void anEntityThatARunLeftOutStaysOnlyIfTheRunFailed() {
    String earlier = of(run("a", "rejected", 100, 0), run("b", "rejected", 110, 0)).text();
    Metrics unstarted = new Metrics(RunResult.unstarted(FAILURE));
    Metrics loaded = of(run("a", "rejected", 200, 0));

    unstarted.carryOver(earlier);
    loaded.carryOver(earlier);

    assertThat(samples(unstarted, LAST))
        .containsExactly("{entity=\"a\"} 100", "{entity=\"b\"} 110");
    assertThat(samples(unstarted, "floe_rows")).isEmpty();
    assertThat(samples(loaded, LAST)).containsExactly("{entity=\"a\"} 200");
  }
}
