package io.floe.load;

import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Ascii;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.sandbox.proxy.ProxiedRequest;
import io.floe.testing.Nodes;
import io.floe.testing.Scene;
import io.floe.testing.Servers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/**
 * Breaks loads at each of their requests, and holds what they then say to what the target, its
 * shards and its views hold, before and after recovery. It runs a seeded sample unless {@code
 * floe.trials} is {@code all}. Its servers are its own, since it kills them.
 */
@SuppressWarnings("EnumOrdinal") // They only spread the seeds and the sample.
@Tag(Servers.TAG)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FaultTrials {
  private static final long SEED = Long.getLong("floe.seed", 1);
  private static final boolean ALL = "all".equals(System.getProperty("floe.trials"));
  private static final String CASES = System.getProperty("floe.cases", ".*");
  private static final int KILLS_PER_CASE = 4;

  /** A load of more requests meets most faults at a sample of them. */
  private static final int SHORT_LOAD = 32;

  private static final int SAMPLE_OF_A_LONG_LOAD = 4;

  private final Closer running = Closer.create();
  private final Table<InjectedFault, String, Integer> outcomes = TreeBasedTable.create();
  private List<EmbeddedClickHouse> servers;
  private PostgresServer source;

  /** The cases are run in two halves, side by side. */
  abstract boolean includes(WriteCase load);

  @BeforeAll
  void start() throws IOException {
    servers =
        includes(WriteCase.SHARDS_APPEND)
            ? EmbeddedClickHouse.startCluster(running, false)
            : List.of(running.register(EmbeddedClickHouse.start()));
    source = running.register(PostgresServer.start());
  }

  @AfterAll
  void stopAndCount() throws IOException {
    running.close();
    outcomes.rowMap().forEach((fault, counts) -> System.out.println(fault + " " + counts));
    System.out.println(
        outcomes.values().stream().mapToInt(Integer::intValue).sum() + " trials, seed " + SEED);
  }

  @TestFactory
  Stream<DynamicNode> aLoadNeverLiesAboutItsTarget() {
    return Arrays.stream(WriteCase.values())
        .filter(load -> includes(load) && load.name().matches(CASES))
        .map(
            load ->
                DynamicContainer.dynamicContainer(
                    load.name(), Stream.of(load).flatMap(this::trialsOf)));
  }

  private Stream<DynamicTest> trialsOf(WriteCase load) {
    try {
      Scene scene = new Scene(servers.get(0).endpoint(), source);
      running.register(
          () -> MoreFiles.deleteRecursively(scene.folder(), RecursiveDeleteOption.ALLOW_INSECURE));
      Nodes nodes = Nodes.of(scene, load.isSharded() ? servers : servers.subList(0, 1));
      Trial trial =
          new Trial(
              scene,
              running.register(new FaultProxy(nodes.urls())),
              nodes,
              source,
              load,
              new Random(SEED + load.ordinal()));
      List<ProxiedRequest> requests = trial.rehearse();
      return Arrays.stream(InjectedFault.values())
          .flatMap(
              fault ->
                  places(trial, fault, requests).stream()
                      .map(at -> test(trial, fault, at, requests.get(at))));
    } catch (Exception e) {
      throw new AssertionError(load + " fails with no fault", e);
    }
  }

  private DynamicTest test(Trial trial, InjectedFault fault, int at, ProxiedRequest request) {
    String name = "%s, %s at request %s".formatted(trial.load(), fault, at);
    return DynamicTest.dynamicTest(
        name,
        () -> {
          try {
            outcomes.row(fault).merge(trial.run(fault, at), 1, Integer::sum);
          } catch (AssertionError | Exception e) {
            // A full run takes long, and its report comes only at the end.
            System.out.println("Failed: " + name + ": " + e);
            throw new AssertionError(
                name
                    + ", which is "
                    + Ascii.truncate(request.body().replaceAll("[^ -~]", ""), 60, "..."),
                e);
          }
        });
  }

  /** The requests that publish are always among them. */
  private static List<Integer> places(
      Trial trial, InjectedFault fault, List<ProxiedRequest> requests) {
    List<Integer> places =
        IntStream.range(0, requests.size()).boxed().collect(toCollection(ArrayList::new));
    Collections.shuffle(places, trial.random());
    places.sort(Comparator.comparing(at -> !Trial.publishes(requests.get(at))));
    int steps = (int) requests.stream().filter(Trial::publishes).count();
    if (!ALL) {
      // Each fault meets some cases at a request that publishes, and others at a random one.
      int turn = (fault.ordinal() + trial.load().ordinal()) % (fault.kills() ? 30 : 16);
      return turn < 2 && fault != InjectedFault.CLICKHOUSE_STAYS_DOWN
          ? List.of(places.get(turn * steps))
          : List.of();
    }
    return places.subList(
        0,
        switch (fault) {
          case SOURCE_KILLED -> 1;
          case CLICKHOUSE_STAYS_DOWN -> steps;
          case CLICKHOUSE_KILLED, CLIENT_KILLED -> Math.max(steps + 1, KILLS_PER_CASE);
          default ->
              places.size() <= SHORT_LOAD || fault.isTriedEverywhere()
                  ? places.size()
                  : steps + SAMPLE_OF_A_LONG_LOAD;
        });
  }
}
