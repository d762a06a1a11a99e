package io.floe.ledger.clickhouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.io.Closer;
import com.google.common.io.Resources;
import io.floe.batch.Cancellation;
import io.floe.batch.RejectedRow;
import io.floe.clickhouse.client.ClickHouseConnector;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.config.ConnectionConfig;
import io.floe.config.Login;
import io.floe.config.TransportOptions;
import io.floe.config.option.Options;
import io.floe.config.report.ReportConfig;
import io.floe.error.Redactor;
import io.floe.ledger.EntityLog;
import io.floe.ledger.Intent;
import io.floe.ledger.Ledger;
import io.floe.ledger.LedgerSuite;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.StoredReject;
import io.floe.ledger.TargetId;
import io.floe.ledger.WatermarkState;
import io.floe.ledger.file.FileLedger;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLWarning;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The suite of every ledger, and what one with leases must do besides. */
@Tag("server")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClickHouseLedgerSuite extends LedgerSuite {
  private static final Duration SHORT_LEASE = Duration.ofSeconds(1);

  protected final Closer running = Closer.create();
  private List<ClickHouseEndpoint> servers;
  private FaultProxy proxy;
  private ClickHouseServer faulty;
  private final List<ClickHouseServer> connections = new ArrayList<>();
  private final AtomicInteger clients = new AtomicInteger();
  private String database;

  protected abstract List<ClickHouseEndpoint> start() throws IOException;

  @BeforeAll
  void connect() throws IOException {
    servers = start();
    List<URI> urls = Lists.transform(servers, ClickHouseEndpoint::url);
    // The embedded build tells its servers apart by the connection's database.
    everywhere("CREATE DATABASE IF NOT EXISTS floe_home ENGINE = Atomic");
    URI url = urls.size() == 1 ? urls.get(0) : running.register(new FaultProxy(urls)).url();
    connections.addAll(List.of(connect(url), connect(url)));
    proxy = running.register(new FaultProxy(urls));
    faulty = connect(proxy.url());
  }

  @AfterAll
  void stop() throws IOException {
    running.close();
  }

  @BeforeEach
  void chooseDatabase() {
    database = "floe_ledger_" + UUID.randomUUID().toString().replace("-", "");
    proxy.follow((index, request) -> Fault.NONE);
  }

  @AfterEach
  void dropDatabase() throws IOException {
    everywhere("DROP DATABASE IF EXISTS " + database + " SYNC");
  }

  @Override
  protected Ledger open() {
    return open(
        connections.get(clients.getAndIncrement() % 2), Duration.ofMinutes(1), new Cancellation());
  }

  @Test
  void aSilentRunDiesLosesItsTurnAndWritesNothingMore() throws Exception {
    Cancellation statement = new Cancellation();
    RunLog frozen = open(faulty, SHORT_LEASE, statement).newRun("frozen", CONFIG);
    RunRecord record = started("frozen", frozen, "events", NOON);
    write(frozen, record);
    AutoCloseable turn = frozen.awaitTurn(EVENTS, statement);
    proxy.follow((index, request) -> Fault.UNAVAILABLE);

    RunLog next = open().newRun("next", CONFIG);
    next.awaitTurn(EVENTS, new Cancellation()).close();
    next.end(List.of());
    proxy.follow((index, request) -> Fault.NONE);

    assertThatThrownBy(() -> frozen.storeIntent(Intent.of(record, EVENTS, false)))
        .hasMessageContaining("FLOE-4015");
    assertThat(statement.isCancelled()).isTrue();
    turn.close();
    frozen.end(List.of());
    assertThat(intents()).isEmpty();
    assertThat(open().records(List.of("frozen")))
        .map(found -> found.progress().status())
        .containsExactly(RunStatus.FAILED);
    assertThat(
            everywhere(
                "SELECT status, target_state, startsWith(error, 'FLOE-4012'), finished_at IS NULL FROM "
                    + database
                    + ".runs"))
        .containsOnly("failed\tuntouched\t1\t0");
  }

  /** As after a pause that the process's own clock did not count. */
  @Test
  void theServerRefusesARunThatDoesNotKnowItIsDead() throws IOException {
    RunLog log = open().newRun("a", CONFIG);
    RunRecord record = started("a", log, "events", NOON);
    write(log, record);
    servers
        .get(0)
        .sql(
            "INSERT INTO %1$s.%2$s SELECT * REPLACE (version + 1 AS version, written_at - 61 AS written_at) FROM %1$s.%2$s WHERE startsWith(key, 'live/lease/')"
                .formatted(database, servers.size() == 1 ? "entries" : "live_entries"));

    assertThatThrownBy(() -> log.storeIntent(Intent.of(record, EVENTS, false)))
        .hasMessageContaining("FLOE-4015");
    assertThat(intents()).isEmpty();
  }

  @Test
  void aRunOutlivesItsLeaseWhileItRenewsIt() throws Exception {
    RunLog log = open(faulty, SHORT_LEASE, new Cancellation()).newRun("a", CONFIG);
    RunRecord record = started("a", log, "events", NOON);
    write(log, record);

    Thread.sleep(SHORT_LEASE.toMillis() * 3 / 2);

    assertThat(open().records(List.of("a"))).containsExactly(record);
    log.end(List.of());
  }

  /** A request may be held up anywhere, and arrive when its run has gone on or ended. */
  @Test
  void writesThatArriveAgainChangeNothing() throws Exception {
    RunLog log = open(faulty, Duration.ofMinutes(1), new Cancellation()).newRun("a", CONFIG);
    RunRecord record = started("a", log, "events", NOON);
    write(log, record);
    Intent intent = Intent.of(record, EVENTS, false);
    log.storeIntent(intent);
    List<String> writes =
        proxy.requests().stream()
            .map(request -> new String(request.body().getBytes(ISO_8859_1), UTF_8))
            .filter(sql -> sql.startsWith("INSERT"))
            .toList();
    log.together(
        () -> {
          write(log, finished(record));
          log.removeIntent(intent);
        });

    for (String sql : writes) {
      everywhere(sql);
    }
    log.end(List.of());
    for (String sql : writes) {
      assertThatThrownBy(() -> everywhere(sql)).hasMessageContaining("the lease has ended");
    }

    assertThat(writes).hasSizeGreaterThan(2);
    assertThat(open().records(List.of("a"))).containsExactly(finished(record));
    assertThat(intents()).isEmpty();
  }

  @Test
  void aWriteWhoseAnswerIsLostIsSentAgain() {
    RunLog log = open(faulty, Duration.ofMinutes(1), new Cancellation()).newRun("a", CONFIG);
    RunRecord record = finished(started("a", log, "events", NOON));
    Set<String> seen = ConcurrentHashMap.newKeySet();
    proxy.follow(
        (index, request) ->
            request.body().startsWith("INSERT") && seen.add(request.body())
                ? Fault.LOST_REPLY
                : Fault.NONE);

    try (EntityLog entity = log.open(record)) {
      entity.reject(new RejectedRow(3, List.of(), Map.of()));
      entity.write(record, true);
    }
    log.end(List.of(record));

    assertThat(open().records(List.of("a"))).containsExactly(record);
    assertThat(ImmutableList.copyOf(open().rejects(record))).hasSize(1);
  }

  @Test
  void streamsManyAndLargeRejectsInTheirOrder() {
    // The proxy would have a server close the connection before a large body is sent.
    Ledger direct = open(connect(servers.get(0).url()), Duration.ofMinutes(1), new Cancellation());
    changing(log -> log.storeWatermark(EVENTS, "events", WatermarkState.NONE));
    RunLog log = direct.newRun("a", CONFIG);
    RunRecord record = finished(started("a", log, "events", NOON));
    try (EntityLog entity = log.open(record)) {
      LongStream.range(0, 5000)
          .forEach(
              row ->
                  entity.reject(
                      new RejectedRow(
                          2 * row,
                          List.of(),
                          Map.of("v", row == 70 ? "é\0".repeat(1 << 20) : "v" + row))));
      entity.write(record, true);
    }
    log.end(List.of(record));

    List<StoredReject> rejects = ImmutableList.copyOf(open().rejects(record));

    assertThat(rejects)
        .map(StoredReject::rowIndex)
        .isEqualTo(LongStream.range(0, 5000).map(row -> 2 * row).boxed().toList());
    assertThat(rejects.get(70).rowData().get("v").equals("é\0".repeat(1 << 20))).isTrue();
  }

  @Test
  void importsAFolderOfFormatOneWholeAndOnce() throws Exception {
    Path path = Path.of(Resources.getResource("format-1").toURI());
    FileLedger folder = new FileLedger(path);
    TargetId events = new TargetId("analytics.events", "http://clickhouse:8123", Optional.empty());

    assertThat(open().importFolder(path, warning -> fail(warning.getMessage()))).isOne();

    Ledger ledger = open();
    RunRecord record = Iterables.getOnlyElement(folder.records(folder.runIds()));
    assertThat(ledger.records(ledger.runIds())).containsExactly(record);
    assertThat(rowsOf(ledger.rejects(record)))
        .isNotEmpty()
        .isEqualTo(rowsOf(folder.rejects(record)));
    assertThat(ledger.loadKey(events.table(), "2026-01-31"))
        .isEqualTo(Iterables.getOnlyElement(folder.loadKeys()));
    assertThat(ledger.watermark(events, "events"))
        .isNotEqualTo(WatermarkState.NONE)
        .isEqualTo(folder.watermark(events, "events"));
    OutstandingRejects.Part part =
        Iterables.getOnlyElement(Iterables.getOnlyElement(folder.outstanding().all()));
    assertThat(ledger.outstanding().all()).containsExactly(List.of(part));
    assertThat(rowsOf(ledger.outstanding().read(part)))
        .isEqualTo(rowsOf(folder.outstanding().read(part)));
    assertThat(intents()).isNotEmpty().isEqualTo(folder.intents());
    List<List<StagingRecord>> leftovers = new ArrayList<>();
    changing(log -> log.sweep(false, leftovers::add));
    assertThat(leftovers).isEqualTo(folder.leftovers());

    changing(
        log -> {
          log.removeIntent(folder.intents().get(0));
          log.outstanding().remove(part);
        });
    assertThat(ledger.purge(Instant.MAX, new Cancellation())).isOne();

    assertThat(open().importFolder(path, warning -> fail(warning.getMessage()))).isZero();
    assertThat(ledger.runIds()).isEmpty();
    assertThat(ledger.outstanding().all()).isEmpty();
    assertThat(intents()).isEmpty();
    assertThat(everywhere("SELECT count() FROM " + database + ".rejected")).containsOnly("0");
  }

  @Test
  void leavesOutTheIntentOfARunWhoseIdIsTaken() throws Exception {
    Path path = Path.of(Resources.getResource("format-1").toURI());
    String id = new FileLedger(path).intents().get(0).runId();
    RunLog log = open().newRun(id, CONFIG);
    RunRecord other = finished(started(id, log, "events", NOON));
    write(log, other);
    log.end(List.of(other));
    // A view is not needed to read the ledger.
    everywhere("DROP VIEW " + database + ".violations");
    assertThat(open().runIds()).containsExactly(id);
    List<SQLWarning> warnings = new ArrayList<>();

    assertThat(open().importFolder(path, warnings::add)).isZero();

    assertThat(warnings).hasSize(1);
    assertThat(open().records(List.of(id))).containsExactly(other);
    assertThat(intents()).isEmpty();
  }

  @Test
  void refusesALaterFormatAndAnotherTableOfItsName() throws IOException {
    everywhere("CREATE DATABASE " + database);
    everywhere("CREATE TABLE " + database + ".runs (x UInt8) ENGINE = Null");
    assertThatThrownBy(() -> open().runIds()).hasMessageContaining("a database of its own");

    everywhere("ALTER TABLE " + database + ".runs MODIFY COMMENT 'Floe JDBC ledger, format 2'");
    assertThatThrownBy(() -> open().runIds()).hasMessageContaining("Upgrade the driver");
  }

  private static List<String> rowsOf(RejectReader reader) {
    try (reader) {
      return Streams.stream(reader)
          .map(
              row ->
                  List.of(
                          row.rowIndex(),
                          Instant.parse(row.rejectedAt()),
                          row.errorsJson(),
                          row.rowDataJson())
                      + " "
                      + row.key())
          .toList();
    }
  }

  private List<String> everywhere(String sql) throws IOException {
    List<String> answers = new ArrayList<>();
    for (ClickHouseEndpoint server : servers) {
      answers.add(server.sql(sql));
    }
    return answers;
  }

  private Ledger open(ClickHouseServer connection, Duration lease, Cancellation statement) {
    return new ClickHouseLedger(
        new LedgerDatabase(new ReportConfig.InClickHouse("ch", database, lease), () -> connection),
        Optional.empty(),
        statement);
  }

  private ClickHouseServer connect(URI url) {
    ClickHouseServer server =
        new ClickHouseServer(
            new ClickHouseConnector(
                new ConnectionConfig.ClickHouse(
                    "ch",
                    url,
                    List.of(),
                    "floe_home",
                    new Login(servers.get(0).user(), servers.get(0).password()),
                    Options.NONE,
                    new TransportOptions(
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        Duration.ofSeconds(10),
                        Duration.ofMinutes(1),
                        TransportOptions.Compression.NONE)),
                new Redactor(List.of())));
    running.register(server::close);
    return server;
  }
}
