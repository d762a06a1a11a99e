package io.floe.sandbox.bench;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The time, CPU and memory that one load took.
 *
 * @param serverSeconds the CPU time of all else on the machine
 * @param peakMegabytes the worker's greatest resident size so far
 */
record Measure(
    long rows, double seconds, double clientSeconds, double serverSeconds, double peakMegabytes) {
  /** The unit of /proc/stat. */
  private static final double TICKS_PER_SECOND = 100;

  /** The argument returns its count of rows. */
  static Measure of(Callable<Long> load) throws Exception {
    double machine = machineSeconds();
    double client = processSeconds();
    long start = System.nanoTime();
    long rows = load.call();
    double seconds = (System.nanoTime() - start) / 1e9;
    double own = processSeconds() - client;
    return new Measure(
        rows,
        seconds,
        own,
        Math.max(0, machineSeconds() - machine - own),
        Long.parseLong(words("/proc/self/status", "VmHWM:").get(0)) * 1024 / 1e6);
  }

  static Measure parse(String line) {
    double[] parts =
        Splitter.on(' ').splitToStream(line).mapToDouble(Double::parseDouble).toArray();
    return new Measure((long) parts[0], parts[1], parts[2], parts[3], parts[4]);
  }

  /** Each time's median, and the highest peak. */
  static Measure summary(List<Measure> rounds) {
    return new Measure(
        rounds.get(0).rows,
        median(rounds, Measure::seconds),
        median(rounds, Measure::clientSeconds),
        median(rounds, Measure::serverSeconds),
        rounds.get(rounds.size() - 1).peakMegabytes);
  }

  String line() {
    return Joiner.on(' ').join(rows, seconds, clientSeconds, serverSeconds, peakMegabytes);
  }

  private static double median(List<Measure> rounds, ToDoubleFunction<Measure> part) {
    return Quantiles.median().compute(rounds.stream().mapToDouble(part).toArray());
  }

  /** With those of the children that have ended. */
  private static double processSeconds() throws IOException {
    return words("/proc/self/stat", "").subList(13, 17).stream().mapToLong(Long::parseLong).sum()
        / TICKS_PER_SECOND;
  }

  /** All but idle, waiting and stolen time. */
  private static double machineSeconds() throws IOException {
    List<String> ticks = words("/proc/stat", "cpu ");
    return IntStream.of(0, 1, 2, 5, 6).mapToLong(index -> Long.parseLong(ticks.get(index))).sum()
        / TICKS_PER_SECOND;
  }

  private static List<String> words(String file, String label) throws IOException {
    String line =
        Files.readAllLines(Path.of(file)).stream()
            .filter(each -> each.startsWith(label))
            .findFirst()
            .orElseThrow();
    return Splitter.on(CharMatcher.whitespace())
        .omitEmptyStrings()
        .splitToList(line.substring(label.length()));
  }
}
