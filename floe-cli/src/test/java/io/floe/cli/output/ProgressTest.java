package io.floe.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private static Progress at(int seconds, String entity, String state, long rows) {
    EntityRun run =
        new EntityRun(
            entity,
            "ch." + entity,
            "running",
            state,
            false,
            new EntityRun.Counts(rows, rows, rows / 1000, 0, 0),
            Instant.EPOCH,
            Duration.ZERO,
            Optional.empty());
    return new Progress(Instant.ofEpochSecond(seconds), List.of(run), false);
  }

  @Test
  void oneLineCoversAllTheTablesOfARun() {
    EntityRun done =
        new EntityRun(
            "erp.a",
            "ch.a",
            "success",
            "published",
            false,
            new EntityRun.Counts(500, 500, 0, 0, 0),
            Instant.EPOCH,
            Duration.ZERO,
            Optional.empty());
    List<EntityRun> all =
        List.of(
            done,
            at(2, "erp.b", "untouched", 2000).entities().get(0),
            at(2, "erp.c", "untouched", 1000).entities().get(0));

    assertThat(new Progress(Instant.ofEpochSecond(2), all, false).text())
        .isEqualTo(
            "1 done, 2 running, 3,500 rows, 3 rejected; erp.b: loading, 2,000 rows, 1,000 rows/s, 2 rejected, 2.0 s");
  }

  @Test
  void aLogGetsEachStageAndEntityAndElseALineAMinute() {
    Stream<Progress> night =
        IntStream.rangeClosed(1, 135)
            .mapToObj(
                second ->
                    second < 3
                        ? new Progress(Instant.ofEpochSecond(second), List.of(), false)
                        : second < 133
                            ? at(
                                second,
                                "a",
                                second < 130 ? "untouched" : "unknown",
                                second < 5 ? 0 : second * 2000)
                            : at(second, "b", "unknown", 1));

    assertThat(night.filter(new ProgressThrottle()::admits).map(Progress::text))
        .containsExactly(
            "a: waiting, 0 rows, 0 rows/s, 0 rejected, 3.0 s",
            "a: loading, 10,000 rows, 2,000 rows/s, 10 rejected, 5.0 s",
            "a: loading, 130,000 rows, 2,000 rows/s, 130 rejected, 1 min 5 s",
            "a: loading, 250,000 rows, 2,000 rows/s, 250 rejected, 2 min 5 s",
            "a: publishing, 260,000 rows, 2,000 rows/s, 260 rejected, 2 min 10 s",
            "b: publishing, 1 row, 0 rows/s, 0 rejected, 2 min 13 s");
  }

  @Test
  void theMomentAfterAnEntityIsNotLoggedAsConnecting() {
    Stream<Progress> run =
        Stream.of(
            at(1, "a", "untouched", 0),
            new Progress(Instant.ofEpochSecond(2), List.of(), false),
            at(3, "b", "untouched", 0),
            new Progress(Instant.ofEpochSecond(4), List.of(), false));

    assertThat(run.filter(new ProgressThrottle()::admits).map(Progress::name))
        .containsExactly(Optional.of("a"), Optional.of("b"));
  }

  @Test
  void aConnectionThatHangsIsLoggedAfterAMinute() {
    ProgressThrottle pace = new ProgressThrottle();

    assertThat(
            IntStream.range(0, 121)
                .filter(
                    second ->
                        pace.admits(new Progress(Instant.ofEpochSecond(second), List.of(), false))))
        .containsExactly(60, 120);
  }
}
