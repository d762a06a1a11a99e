package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.sandbox.proxy.ProxiedRequest;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.Imitations;
import io.floe.testing.Nodes;
import io.floe.testing.Scene;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** One load through the proxy with one fault, and the judgement of what it then said. */
record Trial(
    Scene scene,
    FaultProxy proxy,
    Nodes nodes,
    PostgresServer source,
    WriteCase load,
    Random random) {
  /** Whether it changes a table that is not the load's own. */
  static boolean publishes(ProxiedRequest request) {
    return request
            .body()
            .matches(
                "(?s)(EXCHANGE TABLES|RENAME TABLE (?!IF)|(TRUNCATE|ALTER) TABLE (?!\\S+_floe_staging)).*")
        || (request.contains("FORMAT ArrowStream") && !request.contains("_floe_staging"));
  }

  /** Returns the requests of a load that nothing disturbs. */
  List<ProxiedRequest> rehearse() throws Exception {
    load.reset(nodes);
    proxy.rewrite(load.isReplicated() ? Imitations::replicated : sql -> sql);
    proxy.follow((index, request) -> Fault.NONE);
    try (Connection connection = connect(0).connection()) {
      new Client(connection).rows(statement(UUID.randomUUID().toString()));
    }
    assertThat(load.content(nodes)).isEqualTo(load.newContent());
    return proxy.requests();
  }

  /**
   * Returns {@code succeeded}, or the state that the failure gave and the one that a recovery then
   * found.
   */
  String run(InjectedFault fault, int at) throws Exception {
    load.reset(nodes);
    List<String> old = load.content(nodes);
    String id = UUID.randomUUID().toString();
    proxy.setLateness(Duration.ofMillis(random.nextInt(4) * random.nextLong(150)));

    String outcome =
        fault == InjectedFault.CLIENT_KILLED
            ? inAnotherProcess(id, at)
            : inThisProcess(id, fault, at);

    proxy.awaitQuiet();
    assertThat(proxy.requests().size())
        .as("the requests, of which the fault must have met one")
        .isGreaterThanOrEqualTo(
            switch (fault) {
              case SOURCE_KILLED -> 0;
              case REFUSED_CONNECTION -> at;
              default -> at + 1;
            });
    proxy.follow((index, request) -> Fault.NONE);
    for (EmbeddedClickHouse server : nodes.servers()) {
      server.restartIfDown();
    }
    assertIsTrue(outcome, old, fault);
    if (fault.isTransient() && (load.isStaged() || load == WriteCase.DIRECT_DEDUPLICATED)) {
      assertThat(outcome).isEqualTo("succeeded");
    }
    String settled = recover(id, outcome, old, fault);
    return settled.equals(outcome) ? outcome : outcome + ", then " + settled;
  }

  /** By floe.recover, or by the same load under the same key. */
  private String recover(String id, String outcome, List<String> old, InjectedFault fault)
      throws Exception {
    boolean isOpen = load.isStaged() && outcome.matches("partial|unknown");
    try (Connection connection = connect(0).connection()) {
      Client floe = new Client(connection);
      boolean loadsAgain = isOpen && !fault.killsClickHouse() && random.nextBoolean();
      floe.rows(
          loadsAgain
              ? statement(id).replace("run_id = '", "run_id = 'again-")
              : "CALL floe.recover()");
      String settled =
          isOpen
              ? floe.row("SELECT target_state FROM floe.runs WHERE run_id = '" + id + "'")
              : outcome;
      assertIsTrue(loadsAgain ? "published" : settled, old, fault);
      if (isOpen && fault.killsClickHouse() && settled.equals("unknown")) {
        // Parts may have merged since the restart, and the log's last entries are lost.
        assertThat(nodes.stagingTables().replaceAll("_floe_staging_kept_\\w{32} ?", "")).isEmpty();
      } else {
        assertThat(settled)
            .as("after recovery")
            .matches(load.isStaged() ? "succeeded|published|untouched" : ".*");
        assertThat(nodes.stagingTables()).isEmpty();
      }
      return settled;
    }
  }

  private void assertIsTrue(String state, List<String> old, InjectedFault fault)
      throws IOException {
    List<String> content = load.content(nodes);
    assertThat(content).doesNotHaveDuplicates();
    switch (state) {
      case "succeeded", "published" -> assertThat(content).as(state).isEqualTo(load.newContent());
      case "untouched" -> assertThat(content).as(state).isEqualTo(old);
      case "partial" ->
          assertThat(content).as(state).isNotEqualTo(load.isStaged() ? old : load.newContent());
      default -> assertThat(state).isEqualTo("unknown");
    }
    if (!load.hasSeveralSteps() && !fault.killsClickHouse()) {
      assertThat(content).isIn(old, load.newContent());
    }
  }

  private static String statement(String id) {
    return "CALL floe.run() SETTINGS floe.batch_rows = 2, floe.run_id = '%s', floe.load_key = '%1$s'"
        .formatted(id);
  }

  private Client connect(double pause) throws Exception {
    scene.properties.put("CH_URL", proxy.url() + "/0");
    return scene.connectWith(
        load.entity(pause),
        "timeout: 1s, connect_timeout: 4s"
            + (load.isSharded() ? ", nodes: [%1$s/0, %1$s/1]".formatted(proxy.url()) : ""));
  }

  private String inThisProcess(String id, InjectedFault fault, int at) throws Exception {
    Client floe = connect(fault == InjectedFault.SOURCE_KILLED ? 0.3 : 0);
    Path report = scene.folder().resolve("report");
    Path aside = scene.folder().resolve("aside");
    try (Connection connection = floe.connection();
        Statement statement = connection.createStatement()) {
      List<CompletableFuture<?>> meddling = new CopyOnWriteArrayList<>();
      proxy.follow(
          (index, request) -> {
            if (fault == InjectedFault.REFUSED_CONNECTION && index == at - 1) {
              proxy.refuseFor(Duration.ofMillis(200));
            }
            if (index != at) {
              return index > at && fault.name().startsWith("CUT_OFF")
                  ? Fault.FORBIDDEN
                  : Fault.NONE;
            }
            EmbeddedClickHouse server =
                nodes.servers().get(FaultProxy.serverOf(request).orElseThrow());
            switch (fault) {
              case REFUSED_CONNECTION, SOURCE_KILLED -> {}
              case CANCEL -> statement.cancel();
              case REPORT_FOLDER_FAILS -> Files.createFile(moved(report, aside));
              case CLICKHOUSE_KILLED -> meddling.add(soon(server::crashAndRestart));
              case CLICKHOUSE_STAYS_DOWN -> meddling.add(soon(server::crash));
              case CUT_OFF -> {
                return Fault.UNAVAILABLE;
              }
              case CUT_OFF_AFTERWARDS -> {
                return Fault.LOST_REPLY;
              }
              default -> {
                return Fault.valueOf(fault.name());
              }
            }
            return Fault.NONE;
          });
      if (fault == InjectedFault.REFUSED_CONNECTION && at == 0) {
        proxy.refuseFor(Duration.ofMillis(150));
      } else if (fault == InjectedFault.SOURCE_KILLED) {
        meddling.add(
            soon(
                () ->
                    source.crashBackend("wait_event = 'PgSleep' AND query NOT LIKE '%LIMIT 0%'")));
      }
      SQLException error =
          catchThrowableOfType(SQLException.class, () -> statement.execute(statement(id)));
      meddling.forEach(CompletableFuture::join);
      proxy.awaitQuiet();
      // The proxy would swallow a failure to break the folder.
      assertThat(Files.exists(aside) && Files.isRegularFile(report))
          .isEqualTo(fault == InjectedFault.REPORT_FOLDER_FAILS);
      if (Files.exists(aside)) {
        Files.delete(report);
        Files.move(aside, report);
      }
      String state = floe.row("SELECT target_state FROM floe.last_run");
      if (error != null) {
        assertThat(error.getMessage()).contains("state is " + state).doesNotContain("FLOE-5999");
      }
      return error == null ? "succeeded" : state;
    }
  }

  /** What the run's record says to another process afterwards. */
  private String inAnotherProcess(String runId, int at) throws Exception {
    try (Connection connection = connect(0).connection()) {

      CompletableFuture<Process> client = new CompletableFuture<>();
      boolean arrives = random.nextBoolean();
      proxy.follow(
          (index, request) -> {
            if (index == at) {
              client.join().destroyForcibly().waitFor();
            }
            return index == at && !arrives ? Fault.UNAVAILABLE : Fault.NONE;
          });
      client.complete(ClientProcess.start(scene, statement(runId)));
      assertThat(client.join().waitFor()).as("killed by SIGKILL").isEqualTo(137);
      Files.deleteIfExists(PostgresServer.odbcLog(client.join().pid()));
      assertThat(scene.folder().resolve("tmp").toFile().list())
          .noneMatch(file -> file.contains("spool"));
      List<String> record =
          new Client(connection)
              .rows("SELECT status, target_state FROM floe.runs WHERE run_id = '" + runId + "'");
      assertThat(record).isSubsetOf("failed|untouched", "failed|unknown", "rejected|published");
      return record.isEmpty() ? "untouched" : record.get(0).replaceFirst(".*\\|", "");
    }
  }

  private static Path moved(Path folder, Path to) throws IOException {
    Files.move(Files.createDirectories(folder), to);
    return folder;
  }

  private interface Meddling {
    void run() throws IOException;
  }

  /** Within the few milliseconds in which the server works on the request. */
  private CompletableFuture<?> soon(Meddling meddling) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            meddling.run();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        CompletableFuture.delayedExecutor(random.nextInt(12), TimeUnit.MILLISECONDS));
  }
}
