package io.floe.sql.catalog;

import com.google.common.collect.Streams;
import io.floe.config.FloeConfig;
import io.floe.config.Options;
import io.floe.run.RunRecord;
import io.floe.run.RunStore;
import java.util.Comparator;
import java.util.List;

/** All that a session can reach, and what it has last done. */
public record Estate(
    FloeConfig config, RunStore store, List<Database> databases, List<RunRecord> lastRun) {
  public Estate after(List<RunRecord> run) {
    return new Estate(config, store, databases, run);
  }

  public Database database(String name) {
    return databases.stream()
        .filter(database -> database.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /**
   * The options in force under the given ones, with those that only one connection or entity has.
   */
  List<Options.Setting> settings(Options session) {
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
