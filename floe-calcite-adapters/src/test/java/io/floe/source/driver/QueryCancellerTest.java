package io.floe.source.driver;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.floe.batch.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server ignores a cancel that finds no query running, so one is not enough. */
class QueryCancellerTest {
  @ParameterizedTest
  @CsvSource({"0, cancel cancel force", "2100, cancel force"})
  @Timeout(30)
  void cancelsAgainBeforeItBreaksTheConnectionUnlessTheServerIsSilent(
      long millis, String expected) {
    Cancellation cancellation = new Cancellation();
    List<String> calls = new CopyOnWriteArrayList<>();
    CountDownLatch broken = new CountDownLatch(1);
    QueryCanceller canceller =
        new QueryCanceller(
            cancellation,
            () -> {
              calls.add("cancel");
              Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(millis));
            },
            () -> {
              calls.add("force");
              broken.countDown();
            });

    canceller.during(
        () -> {
          cancellation.cancel();
          Uninterruptibles.awaitUninterruptibly(broken);
          return true;
        });

    assertThat(String.join(" ", calls)).startsWith(expected);
  }
}
