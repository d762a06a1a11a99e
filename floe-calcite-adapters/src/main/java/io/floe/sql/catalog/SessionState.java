package io.floe.sql.catalog;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.publish.UsedTokens;
import io.floe.config.FloeConfig;
import io.floe.config.Mirror;
import io.floe.config.Sink;
import io.floe.config.option.Options;
import io.floe.config.sync.TimeSpan;
import io.floe.error.Spelling;
import io.floe.error.TargetState;
import io.floe.ledger.Ledger;
import io.floe.ledger.RunRecord;
import io.floe.load.task.Workers;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** A session's configuration, open databases and ledger, and its last run. Thread-safe. */
public final class SessionState {
  private final FloeConfig config;
  private final Function<Cancellation, Ledger> ledger;
  private final List<Database> databases;
  private final Optional<Workers> workers;
  private final boolean isWorker;
  private final UsedTokens tokens = new UsedTokens();
  private final AtomicLong publications = new AtomicLong();
  private volatile List<RunRecord> lastRun = List.of();
  private Instant nextPurge = Instant.MIN;

  /** With the flag, it runs a task for another session. */
  public SessionState(
      FloeConfig config,
      Function<Cancellation, Ledger> ledger,
      List<Database> databases,
      Optional<Workers> workers,
      boolean isWorker) {
    this.workers = workers;
    this.isWorker = isWorker;
    this.config = config;
    this.ledger = ledger;
    this.databases = databases;
  }

  public FloeConfig config() {
    return config;
  }

  /** For a statement with that cancellation. */
  public Ledger ledger(Cancellation cancellation) {
    return ledger.apply(cancellation);
  }

  /** The retention, unless the session has asked within the last tenth of it, or the last hour. */
  public synchronized Optional<TimeSpan> retentionIfDue() {
    Instant now = Instant.now();
    Optional<TimeSpan> due = config.report().retention().filter(any -> now.isAfter(nextPurge));
    due.ifPresent(
        kept ->
            nextPurge =
                now.plus(
                    Comparators.min(
                        Duration.between(kept.before(now), now).dividedBy(10),
                        Duration.ofHours(1))));
    return due;
  }

  public List<Database> databases() {
    return databases;
  }

  public Optional<Workers> workers() {
    return workers;
  }

  /** Whether its loads' rows are staged by tasks, here or elsewhere. */
  public boolean stagesInTasks() {
    return workers.isPresent() || isWorker;
  }

  public UsedTokens tokens() {
    return tokens;
  }

  public List<RunRecord> lastRun() {
    return lastRun;
  }

  /** How many loads have, or may have, changed a target. */
  public long publications() {
    return publications.get();
  }

  public void ended(List<RunRecord> run) {
    if (!run.isEmpty()) {
      lastRun = run;
    }
    publications.addAndGet(
        run.stream()
            .filter(record -> record.progress().targetState() != TargetState.UNTOUCHED)
            .count());
  }

  public Database database(String name) {
    return databases.stream()
        .filter(database -> database.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Where a sink's table is. Absent if its connection cannot be used. */
  public Optional<Place> placeOf(Sink.Table sink) {
    return database(sink.connection())
        .server()
        .map(ClickHouseServer::config)
        .map(server -> Place.of(server.url(), sink.database().orElse(server.database())));
  }

  /**
   * Whether a table's qualified name in SQL is that of a sink's table, going by the file alone.
   * With the flag, the sink's name is only its start.
   */
  public boolean names(List<String> name, Sink.Table sink, boolean isPrefix) {
    String table = name.get(name.size() - 1);
    Optional<Place> place =
        Spelling.resolve(name.get(0), config.connections().keySet())
            .flatMap(
                connection ->
                    placeOf(
                        new Sink.Table(
                            connection,
                            name.size() == 3 ? Optional.of(name.get(1)) : Optional.empty(),
                            table,
                            Options.NONE,
                            Optional.empty())));
    return place.isPresent()
        && place.equals(placeOf(sink))
        && (isPrefix
            ? table.regionMatches(true, 0, sink.table(), 0, sink.table().length())
            : table.equalsIgnoreCase(sink.table()));
  }

  /** Whether a mirror may load the table of that name. It shares none with an entity. */
  public boolean mayLoad(Mirror mirror, List<String> name) {
    if (config.entities().stream()
        .anyMatch(entity -> names(name, entity.sink().accepted(), false))) {
      return false;
    }
    return (names(name, mirror.to(), true)
            && mirror
                .from()
                .covers(name.get(name.size() - 1).substring(mirror.to().table().length())))
        || mirror.named().values().stream().anyMatch(sink -> names(name, sink, false));
  }

  /** Whether an entity or a mirror may create the table of that name. */
  public boolean mayCreate(List<String> name) {
    return config.mirrors().stream().anyMatch(mirror -> mayLoad(mirror, name))
        || config.entities().stream()
            .anyMatch(
                entity ->
                    entity.sink().create().isPresent()
                        && names(name, entity.sink().accepted(), false));
  }

  /** A ClickHouse database, by its server's URL and its name in any letter case. */
  public record Place(URI url, String database) {
    public static Place of(URI url, String database) {
      return new Place(url, database.toLowerCase(Locale.ROOT));
    }
  }

  /**
   * The options in force under the given ones, with those that only one connection or entity has.
   */
  public List<Options.Setting> settings(Options session) {
    return Streams.concat(
            Options.defaults().overriddenBy(session).except(Options.NONE).stream(),
            databases.stream()
                .flatMap(database -> database.server().stream())
                .flatMap(server -> server.config().settings().except(session).stream()),
            config.entities().stream().flatMap(entity -> entity.options().except(session).stream()),
            config.mirrors().stream().flatMap(mirror -> mirror.options().except(session).stream()))
        .sorted(Comparator.comparing(Options.Setting::name))
        .toList();
  }
}
