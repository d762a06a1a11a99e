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
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** One load through the proxy with one fault, and the judgement of what it then said. */
record Trial(
    Scene scene,
    FaultProxy proxy,
    EmbeddedClickHouse server,
    PostgresServer source,
    WriteCase load,
    Random random) {
  /** Returns the requests of a load that nothing disturbs. */
  List<ProxiedRequest> rehearse() throws Exception {
    load.reset(scene);
    proxy.follow((index, request) -> Fault.NONE);
    try (Connection connection = connect(0).connection()) {
      new Client(connection).rows(WriteCase.LOAD);
    }
    assertThat(load.content(scene)).isEqualTo(load.newContent());
    return proxy.requests();
  }

  /** Returns {@code succeeded}, or the state that the failure gave. */
  String run(InjectedFault fault, int at) throws Exception {
    load.reset(scene);
    List<String> old = load.content(scene);
    proxy.setLateness(Duration.ofMillis(random.nextInt(4) * random.nextLong(150)));
    String outcome =
        fault == InjectedFault.CLIENT_KILLED ? inAnotherProcess(at) : inThisProcess(fault, at);
    proxy.awaitQuiet();
    List<ProxiedRequest> sent = proxy.requests();
    List<String> content = load.content(scene);

    assertThat(content).doesNotHaveDuplicates();
    switch (outcome) {
      case "succeeded", "published" -> assertThat(content).isEqualTo(load.newContent());
      case "untouched" -> assertThat(content).isEqualTo(old);
      case "partial" -> assertThat(content).isNotEqualTo(load.newContent());
      default -> assertThat(outcome).isEqualTo("unknown");
    }
    if (load.isStaged()) {
      assertThat(content).isIn(old, load.newContent());
    }
    if (fault.isTransient() && (load.isStaged() || load == WriteCase.DIRECT_DEDUPLICATED)) {
      assertThat(outcome).isEqualTo("succeeded");
    }
    assertThat(sent.size())
        .as("the requests, of which the fault must have met one")
        .isGreaterThanOrEqualTo(
            switch (fault) {
              case SOURCE_KILLED -> 0;
              case REFUSED_CONNECTION -> at;
              default -> at + 1;
            });

    if (scene.clickHouseTables().stream().anyMatch(table -> table.startsWith("_floe"))) {
      rehearse();
      assertThat(scene.clickHouseTables())
          .as("after the next load")
          .noneMatch(table -> table.startsWith("_floe"));
    }
    return outcome;
  }

  private Client connect(double pause) throws Exception {
    scene.properties.putAll(
        Map.of("CH_URL", proxy.url().toString(), "PAUSE", String.valueOf(pause)));
    return scene.connect(
        load.entity(),
        config ->
            config.replace(
                "credentials: warehouse }",
                "credentials: warehouse, timeout: 1s, connect_timeout: 4s }"));
  }

  private String inThisProcess(InjectedFault fault, int at) throws Exception {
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
              return Fault.NONE;
            }
            switch (fault) {
              case REFUSED_CONNECTION, SOURCE_KILLED -> {}
              case CANCEL -> statement.cancel();
              case REPORT_FOLDER_FAILS -> Files.createFile(moved(report, aside));
              case CLICKHOUSE_KILLED -> meddling.add(soon(server::crashAndRestart));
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
          catchThrowableOfType(SQLException.class, () -> statement.execute(WriteCase.LOAD));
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
  private String inAnotherProcess(int at) throws Exception {
    try (Connection connection = connect(0).connection()) {
      String runId = "killed-" + UUID.randomUUID();
      CompletableFuture<Process> client = new CompletableFuture<>();
      boolean arrives = random.nextBoolean();
      proxy.follow(
          (index, request) -> {
            if (index == at) {
              client.join().destroyForcibly().waitFor();
            }
            return index == at && !arrives ? Fault.UNAVAILABLE : Fault.NONE;
          });
      client.complete(
          ClientProcess.start(scene, WriteCase.LOAD + ", floe.run_id = '" + runId + "'"));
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
