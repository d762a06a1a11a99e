package io.floe.sql.catalog;

import com.google.common.collect.Streams;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.publish.UsedTokens;
import io.floe.config.FloeConfig;
import io.floe.config.Sink;
import io.floe.config.option.Options;
import io.floe.error.TargetState;
import io.floe.ledger.Ledger;
import io.floe.ledger.RunRecord;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A session's configuration, open databases and ledger, and its last run. Thread-safe. */
public final class SessionState {
  private final FloeConfig config;
  private final Ledger ledger;
  private final List<Database> databases;
  private final UsedTokens tokens = new UsedTokens();
  private final AtomicLong publications = new AtomicLong();
  private volatile List<RunRecord> lastRun = List.of();

  public SessionState(FloeConfig config, Ledger ledger, List<Database> databases) {
    this.config = config;
    this.ledger = ledger;
    this.databases = databases;
  }

  public FloeConfig config() {
    return config;
  }

  public Ledger ledger() {
    return ledger;
  }

  public List<Database> databases() {
    return databases;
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
