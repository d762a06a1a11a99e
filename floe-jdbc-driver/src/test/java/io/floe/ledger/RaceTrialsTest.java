package io.floe.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.Closer;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.testing.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Client processes that race through a ledger in ClickHouse. bin/faults runs them all, and
 * bin/check a few.
 */
@Tag(Servers.TAG)
class RaceTrialsTest {
  private static final boolean ALL = "all".equals(System.getProperty("floe.trials"));

  /**
   * A server's log and a ledger's entries slow the checks as they grow, so each round has new ones.
   */
  private static final int ROUND = 102;

  private final long first = Long.getLong("floe.seed", 1) * 1_000_000;
  private final Multiset<String> outcomes = ConcurrentHashMultiset.create();
  private final List<String> failures = new CopyOnWriteArrayList<>();

  @Test
  void noKeyIsPublishedTwiceNoRowIsLostAndEveryStateIsTrue() throws Exception {
    int trials = Integer.getInteger("floe.races", ALL ? 10 * ROUND : 2);
    for (int done = 0; done < trials; done += ROUND) {
      runRound(new AtomicInteger(done), Math.min(trials, done + ROUND));
      System.out.println("RACES " + TreeMultiset.create(outcomes));
    }
    assertThat(failures).isEmpty();
  }

  /**
   * Those on one server and those through Keeper run at once, since each mostly waits for a lease
   * to end.
   */
  private void runRound(AtomicInteger next, int trials) throws Exception {
    ExecutorService lanes = Executors.newCachedThreadPool();
    try (Closer running = Closer.create()) {
      List<EmbeddedClickHouse> cluster =
          ALL ? EmbeddedClickHouse.startCluster(running, true) : Servers.cluster();
      List<Callable<Boolean>> work = new ArrayList<>();
      for (int servers : ALL ? List.of(1, 2) : List.of(1)) {
        work.add(
            () -> {
              try (RaceTrials races =
                  new RaceTrials(
                      servers == 1
                          ? cluster.subList(cluster.size() - 1, cluster.size())
                          : cluster)) {
                for (int trial = next.getAndIncrement();
                    trial < trials;
                    trial = next.getAndIncrement()) {
                  Race race = List.of(Race.values()).get(trial % Race.values().length);
                  try {
                    races
                        .run(first + trial, race)
                        .forEach(
                            outcome ->
                                outcomes.add(
                                    outcome + (race == Race.LOAD_KEY_DIRECT ? ", direct" : "")));
                    outcomes.add(servers == 1 ? "races on one server" : "races through Keeper");
                  } catch (AssertionError e) {
                    System.out.println("Failed: " + servers + " servers. " + e.getMessage());
                    failures.add(e.getMessage());
                  }
                }
              }
              return true;
            });
      }
      for (Future<Boolean> lane : lanes.invokeAll(work)) {
        lane.get();
      }
    } finally {
      lanes.shutdown();
    }
  }
}
