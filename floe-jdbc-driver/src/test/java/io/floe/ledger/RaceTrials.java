package io.floe.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.sandbox.proxy.ProxiedRequest;
import io.floe.testing.Client;
import io.floe.testing.Nodes;
import io.floe.testing.Scene;
import io.floe.testing.Servers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs races among three client processes that share only a ledger in ClickHouse, and breaks one or
 * two of them in each.
 */
final class RaceTrials implements AutoCloseable {
  private static final Duration LEASE = Duration.ofSeconds(2);
  private static final int CLIENTS = 3;

  /** Most of a load's requests change nothing, so half of the faults wait for one of these. */
  private static final List<String> CRITICAL =
      List.of(
          "live/intent/",
          "ATTACH PARTITION|EXCHANGE TABLES|FORMAT ArrowStream",
          "ATTACH PARTITION|EXCHANGE TABLES",
          "CREATE TABLE",
          "published",
          "live/turn/");

  private final Closer running = Closer.create();
  private final Nodes nodes;
  private final Scene scene;
  private final Client checker;
  private final List<RacingClient> clients = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** With several servers, the ledger is in Keeper. */
  RaceTrials(List<EmbeddedClickHouse> servers) throws Exception {
    scene = new Scene(servers.get(0).endpoint(), Servers.postgres());
    nodes = Nodes.of(scene, servers);
    scene.properties.put(
        "LEDGER_URL", running.register(new FaultProxy(nodes.urls())).url().toString());
    checker =
        scene.connect(
            "  all: { clickhouse: { url: '${LEDGER_URL}', database: %s, credentials: warehouse } }\n"
                    .formatted(scene.name)
                + Race.ENTITIES
                + scene
                    .ledger("lease: " + LEASE.toMillis() + "ms")
                    .replace("connection: ch", "connection: all"));
    while (clients.size() < CLIENTS) {
      RacingClient client =
          new RacingClient(scene, nodes.urls(), scene.folder().resolve("floe.yml"));
      running.register(client::close);
      clients.add(client);
    }
    scene.clickHouse("CREATE TABLE $db.warm (id Int64) ENGINE = MergeTree ORDER BY id");
  }

  /**
   * Throws if the history breaks a promise. Returns each fault that struck, with its run's state.
   */
  List<String> run(long seed, Race race) throws Exception {
    Random random = new Random(seed);
    String trial = "t" + seed;
    prepare(race);
    List<String> plan = new ArrayList<>();
    Map<Integer, Nemesis> faults = new TreeMap<>();
    Map<Integer, AtomicReference<Future<Boolean>>> struck = new TreeMap<>();
    for (int victim = 0; victim == 0 || (victim == 1 && random.nextInt(3) == 0); victim++) {
      Nemesis nemesis = Nemesis.any(random);
      Nemesis.Request fate = List.of(Nemesis.Request.values()).get(random.nextInt(3));
      // Mostly past the lease.
      Duration length =
          Duration.ofMillis(
              random.nextInt(5) == 0
                  ? random.nextLong(LEASE.toMillis())
                  : LEASE.toMillis() + random.nextInt(1200));
      String critical = random.nextBoolean() ? CRITICAL.get(random.nextInt(CRITICAL.size())) : "";
      AtomicInteger skipped = new AtomicInteger(random.nextInt(critical.isEmpty() ? 24 : 2));
      plan.add(
          "%s: %s for %s at '%s' after %s, which %s"
              .formatted(victim, nemesis, length, critical, skipped, fate));
      // Every load ends its lease, so a fault whose moment never comes strikes there.
      Predicate<ProxiedRequest> moment =
          request ->
              (Stream.of(critical.split("\\|")).anyMatch(request::contains)
                      && skipped.getAndDecrement() <= 0)
                  || request.body().matches("(?s).*live/lease/[\\w-]+\",\"\",true]");
      faults.put(victim, nemesis);
      struck.put(victim, new AtomicReference<>());
      clients
          .get(victim)
          .proxy
          .follow(nemesis.script(clients.get(victim), moment, fate, length, struck.get(victim)));
    }
    Map<String, String> answers = race(race, trial, random);
    List<Integer> victims = new ArrayList<>();
    for (int victim : faults.keySet()) {
      Future<Boolean> end = struck.get(victim).get();
      if (end != null && end.get()) {
        victims.add(victim);
      }
    }
    try {
      Map<String, String> states = settle(race, trial, answers);
      return victims.stream()
          .map(
              victim ->
                  faults.get(victim)
                      + " "
                      + states.get(trial + "-" + victim)
                      + (answers.get(trial + "-" + victim).startsWith("ok")
                          ? ""
                          : " after a failure"))
          .toList();
    } catch (AssertionError | SQLException e) {
      throw new AssertionError(
          "Seed %s, %s, %s, %s: %s".formatted(seed, race, plan, answers, e.getMessage()), e);
    } finally {
      Collections.rotate(clients, 1);
    }
  }

  @Override
  public void close() throws Exception {
    threads.shutdown();
    running.close();
    scene.close();
    nodes.everywhere("DROP DATABASE IF EXISTS $db SYNC;\nDROP DATABASE IF EXISTS $db_ledger SYNC");
  }

  private void prepare(Race race) throws Exception {
    List<Future<String>> warming = new ArrayList<>();
    for (RacingClient client : clients) {
      if (client.startIfDown()) {
        warming.add(
            threads.submit(
                () -> client.run("INSERT INTO ch.warm VALUES (1) SETTINGS floe.dry_run = true")));
      }
    }
    for (Future<String> answer : warming) {
      assertThat(answer.get()).matches("ok 1|FLOE-4015.*");
    }
    for (String table : Lists.reverse(scene.clickHouseTables())) {
      if (!table.equals("warm")) {
        scene.clickHouse("DROP TABLE $db." + table + " SYNC");
      }
    }
    race.create(scene);
  }

  /**
   * The first client is a victim, and mostly starts first, so that it is not always found waiting.
   */
  private Map<String, String> race(Race race, String trial, Random random) throws Exception {
    Map<String, Future<String>> started = new TreeMap<>();
    for (int run = 0; run < CLIENTS; run++) {
      RacingClient client = clients.get(run);
      String sql = race.statement(trial, run);
      started.put(trial + "-" + run, threads.submit(() -> client.run(sql)));
      Thread.sleep(random.nextInt(3) * random.nextLong(60));
    }
    Map<String, String> answers = new TreeMap<>();
    for (Map.Entry<String, Future<String>> run : started.entrySet()) {
      answers.put(run.getKey(), run.getValue().get(90, TimeUnit.SECONDS));
    }
    return answers;
  }

  private Map<String, String> settle(Race race, String trial, Map<String, String> answers)
      throws Exception {
    for (RacingClient client : clients) {
      client.proxy.follow((index, request) -> Fault.NONE);
      client.proxy.awaitQuiet();
    }
    String live =
        "SELECT key FROM $db_ledger.%s WHERE startsWith(key, 'live/') AND NOT removed AND "
            .formatted(nodes.servers().size() > 1 ? "live_entries" : "entries FINAL");
    String leases = live + "key LIKE 'live/lease/%'";
    // On a busy machine a server may store a renewal late, or the recovery lose its own lease. The
    // next statement removes such a lease.
    for (int round = 0; round == 0 || (round < 3 && !scene.clickHouse(leases).isEmpty()); round++) {
      while (!scene
          .clickHouse(
              leases
                  + " AND written_at > now64(6) - toIntervalMillisecond("
                  + (LEASE.toMillis() + 10)
                  + ")")
          .isEmpty()) {
        Thread.sleep(250);
      }
      checker.rows("CALL floe.recover()");
    }
    Map<String, String> states = new RaceHistory(scene, race, trial, answers).check(checker);

    assertThat(scene.clickHouse(live + "NOT JSONExtractBool(value, 'swept')"))
        .as("no intent, turn or lease is left")
        .isEmpty();
    assertThat(scene.clickHouse("SELECT table FROM system.detached_tables WHERE database = '$db'"))
        .as("no table is left detached")
        .isEmpty();
    assertThat(scene.stagingTables())
        .as("no staging table is left")
        .allMatch(table -> table.contains("kept") && states.containsValue("unknown"));
    return states;
  }
}
