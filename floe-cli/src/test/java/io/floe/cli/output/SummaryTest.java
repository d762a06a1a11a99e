package io.floe.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SummaryTest {
  private static String summary(List<Violation> violations) {
    EntityRun run =
        new EntityRun(
            "注文",
            "ch.orders",
            "success_with_warnings",
            "published",
            false,
            new EntityRun.Counts(1_200_000, 1_200_000, 0, 1_000_001, 0),
            Instant.EPOCH,
            Duration.ofSeconds(3725),
            Optional.empty());
    return new Summary(
            "night", new RunResult(List.of(run), violations, Optional.empty()), Terminal.ASCII)
        .text();
  }

  @Test
  void columnsLineUpOnAScreenAndTheRarestViolationHasABar() {
    assertThat(
            summary(
                List.of(
                    new Violation("注文", "positive", null, "warn", 1),
                    new Violation("注文", "cast_error", "id", "warn", 1_000_000))))
        .isEqualTo(
            """

            entity  target     status                 target state       rows   accepted  rejected       time
            注文    ch.orders  success_with_warnings  published     1,200,000  1,200,000         0  1 h 2 min

            entity  rule        column  severity  violations
            注文    cast_error  id      warn       1,000,000  ########################
            注文    positive            warn               1  #

            """);
  }

  @Test
  void aLongChartKeepsTheCommonestAndSaysWhereTheRestAre() {
    List<Violation> many =
        IntStream.rangeClosed(1, 23)
            .mapToObj(n -> new Violation("e", "not_null", "c" + n + "_", "warn", n))
            .toList();

    assertThat(summary(many))
        .contains(
            "c23_", "c4_", "and 3 more: SELECT * FROM floe.violations WHERE run_id = 'night';")
        .doesNotContain("c3_");
  }
}
