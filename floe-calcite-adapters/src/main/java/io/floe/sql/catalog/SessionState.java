package io.floe.sql.catalog;

import com.google.common.collect.Streams;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.config.FloeConfig;
import io.floe.config.Sink;
import io.floe.config.option.Options;
import io.floe.ledger.file.RunRecord;
import io.floe.ledger.file.RunStore;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** All that a session can reach, and what it has last done. */
public record SessionState(
    FloeConfig config, RunStore store, List<Database> databases, List<RunRecord> lastRun) {
  public SessionState after(List<RunRecord> run) {
    return new SessionState(config, store, databases, run);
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
            config.entities().stream().flatMap(entity -> entity.options().except(session).stream()))
        .sorted(Comparator.comparing(Options.Setting::name))
        .toList();
  }
}
