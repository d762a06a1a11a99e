package io.floe.load;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.sandbox.proxy.ProxiedRequest;
import io.floe.testing.Scene;
import io.floe.testing.Servers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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

/**
 * Breaks loads of every write mode at each of their requests, and holds what they then say to what
 * the target holds. It runs a seeded sample unless {@code floe.trials} is {@code all}. Its servers
 * are its own, since it kills them.
 */
@SuppressWarnings("EnumOrdinal") // They only spread the seeds and the sample.
@Tag(Servers.TAG)
class FaultTrialsTest {
  private static final long SEED = Long.getLong("floe.seed", 1);
  private static final boolean ALL = "all".equals(System.getProperty("floe.trials"));
  private static final int KILLS_PER_CASE = 4;

  private static final Closer RUNNING = Closer.create();
  private static final Table<InjectedFault, String, Integer> OUTCOMES = TreeBasedTable.create();
  private static EmbeddedClickHouse server;
  private static PostgresServer source;

  @BeforeAll
  static void start() throws IOException {
    server = RUNNING.register(EmbeddedClickHouse.start());
    source = RUNNING.register(PostgresServer.start());
  }

  @AfterAll
  static void stopAndCount() throws IOException {
    RUNNING.close();
    OUTCOMES.rowMap().forEach((fault, counts) -> System.out.println(fault + " " + counts));
    System.out.println(
        OUTCOMES.values().stream().mapToInt(Integer::intValue).sum() + " trials, seed " + SEED);
  }

  @TestFactory
  Stream<DynamicNode> aLoadNeverLiesAboutItsTarget() {
    return Arrays.stream(WriteCase.values())
        .map(
            load ->
                DynamicContainer.dynamicContainer(
                    load.name(), Stream.of(load).flatMap(FaultTrialsTest::trialsOf)));
  }

  private static Stream<DynamicTest> trialsOf(WriteCase load) {
    try {
      Scene scene = new Scene(server.endpoint(), source);
      RUNNING.register(
          () -> MoreFiles.deleteRecursively(scene.folder(), RecursiveDeleteOption.ALLOW_INSECURE));
      Trial trial =
          new Trial(
              scene,
              RUNNING.register(new FaultProxy(server.endpoint().url())),
              server,
              source,
              load,
              new Random(SEED + load.ordinal()));
      List<ProxiedRequest> requests = trial.rehearse();
      return Arrays.stream(InjectedFault.values())
          .flatMap(
              fault ->
                  places(trial, fault, requests).stream()
                      .map(
                          at ->
                              DynamicTest.dynamicTest(
                                  load + ", " + fault + " at request " + at,
                                  () ->
                                      OUTCOMES
                                          .row(fault)
                                          .merge(trial.run(fault, at), 1, Integer::sum))));
    } catch (Exception e) {
      throw new AssertionError(load + " fails with no fault", e);
    }
  }

  /** The request that publishes is always among them. */
  private static List<Integer> places(
      Trial trial, InjectedFault fault, List<ProxiedRequest> requests) {
    List<Integer> places =
        IntStream.range(0, requests.size()).boxed().collect(toCollection(ArrayList::new));
    int publishing =
        places.stream()
            .filter(
                at ->
                    Stream.of("ArrowStream", "ATTACH PARTITION", "EXCHANGE")
                        .anyMatch(requests.get(at)::contains))
            .reduce(Math::max)
            .orElseThrow();
    Collections.shuffle(places, trial.random());
    Collections.swap(places, 0, places.indexOf(publishing));
    if (ALL) {
      return places.subList(
          0,
          fault == InjectedFault.SOURCE_KILLED
              ? 1
              : fault.kills() ? KILLS_PER_CASE : places.size());
    }
    // Each fault meets some write modes at the publishing request, and others at a random one.
    int turn = (fault.ordinal() + trial.load().ordinal()) % (fault.kills() ? 8 : 4);
    return turn < 2 ? List.of(places.get(turn)) : List.of();
  }
}
