package io.floe.sandbox.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Runs Floe and the loaders that it is compared with in turn on the same rows, checks what each one
 * stored, and prints the figures.
 */
public final class Bench {
  private static final String USAGE =
      "Usage: bin/bench [--rows=2000000] [--warm-ups=3] [--rounds=5] [case ...]\nCases: "
          + Ascii.toLowerCase(Joiner.on(' ').join(Case.values()));

  private final Map<String, Integer> options =
      new HashMap<>(Map.of("--rows", 2_000_000, "--warm-ups", 3, "--rounds", 5));
  private final Set<Case> cases = EnumSet.noneOf(Case.class);

  private Bench() {}

  public static void main(String[] arguments) throws IOException {
    Bench bench = new Bench();
    if (!Arrays.stream(arguments).allMatch(bench::accept)
        || bench.option("--rows") < 1000
        || bench.option("--rounds") < 1) {
      System.err.println(USAGE);
      System.exit(1);
    }
    bench.print(bench.run());
  }

  private boolean accept(String argument) {
    List<String> parts = Splitter.on('=').limit(2).splitToList(argument);
    if (parts.size() == 2) {
      Integer value = Ints.tryParse(parts.get(1));
      return value != null && value >= 0 && options.replace(parts.get(0), value) != null;
    }
    Set<Case> named = Enums.getIfPresent(Case.class, Ascii.toUpperCase(argument)).asSet();
    cases.addAll(named);
    return !named.isEmpty();
  }

  private int option(String name) {
    return requireNonNull(options.get(name));
  }

  /** Each round runs every case, so that a slow minute of the machine hits them all. */
  private Map<Case, List<Measure>> run() throws IOException {
    Map<Case, List<Measure>> measures = new EnumMap<>(Case.class);
    Map<Case, WorkerProcess> workers = new EnumMap<>(Case.class);
    try (Closer resources = Closer.create()) {
      Databases databases = resources.register(new Databases(option("--rows")));
      for (Case load : cases.isEmpty() ? EnumSet.allOf(Case.class) : cases) {
        if (load.isOfMySql() && Databases.MYSQL_HOME.isEmpty()) {
          System.err.println(
              load.label
                  + " is left out, since MySQL comes from conda-forge and there is no micromamba.");
          continue;
        }
        databases.prepare(load);
        workers.put(load, resources.register(new WorkerProcess(load, databases.environment())));
      }
      for (int round = 1 - option("--warm-ups"); round <= option("--rounds"); round++) {
        System.err.println(round < 1 ? "Warming up" : "Round " + round);
        for (Map.Entry<Case, WorkerProcess> worker : workers.entrySet()) {
          databases.createTarget(worker.getKey());
          Measure measure = worker.getValue().run();
          databases.verify(worker.getKey(), measure.rows());
          if (round >= 1) {
            measures.computeIfAbsent(worker.getKey(), load -> new ArrayList<>()).add(measure);
          }
        }
      }
    }
    return measures;
  }

  private void print(Map<Case, List<Measure>> rounds) {
    Map<Case, Measure> medians = Maps.transformValues(rounds, Measure::summary);
    System.out.println(
        "| Case | Rows | Seconds | Range | Client CPU | Servers' CPU | Peak RSS, MB |\n|---|--:|--:|--:|--:|--:|--:|");
    rounds.forEach(
        (load, all) -> {
          Measure median = Measure.summary(all);
          DoubleSummaryStatistics range =
              all.stream().mapToDouble(Measure::seconds).summaryStatistics();
          System.out.printf(
              Locale.ROOT,
              "| %-38s | %,10d | %6.2f | %5.2f-%-5.2f | %6.2f | %6.2f | %5s |%n",
              load.label,
              load.orders.rows(option("--rows"))
                  + load.smallTables() * Orders.CHANGED.rows(option("--rows")),
              median.seconds(),
              range.getMin(),
              range.getMax(),
              median.clientSeconds(),
              median.serverSeconds(),
              load.isCold() ? "" : String.valueOf(Math.round(median.peakMegabytes())));
        });
    System.out.println("\n| Ratio | Measured | Target | |\n|---|--:|--:|---|");
    for (Target target : Target.ALL) {
      target
          .ratio(medians)
          .ifPresent(
              ratio ->
                  System.out.printf(
                      Locale.ROOT,
                      "| %-43s | %5.2f | %5.2f | %-6s |%n",
                      target.label(),
                      ratio,
                      target.most(),
                      ratio <= target.most() ? "met" : "missed"));
    }
  }
}
