package io.floe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Keeps bin/bench working. It checks what each case has stored, and here nothing is made of its
 * times.
 */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BenchIT {
  private static String bench(int exit, String... arguments) throws Exception {
    ProcessBuilder bench =
        new ProcessBuilder(Lists.asList("../bin/bench", arguments)).redirectErrorStream(true);
    bench.environment().put("FLOE_BENCH_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Process process = bench.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(exit);
    return output;
  }

  @Test
  @Tag("long")
  void itsCasesStoreTheRightRows() throws Exception {
    String output = bench(0, "--rows=2000", "--warm-ups=0", "--rounds=1");

    assertThat(output)
        .containsSubsequence(
            "Tuned JDBC copy", "ODBC, one reader", "Shuffled append to a large table", "| Ratio");
    assertThat(output.lines().filter(line -> line.matches(".*\\| (met|missed) +\\|")))
        .hasSizeBetween(23, 25);
  }

  @Test
  void aMistakeGivesTheUsage() throws Exception {
    assertThat(bench(1, "--rows=many")).contains("Usage", "odbc_single");
  }
}
