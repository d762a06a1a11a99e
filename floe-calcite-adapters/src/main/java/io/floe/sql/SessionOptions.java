package io.floe.sql;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.ClickHouseServer;
import io.floe.config.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.catalog.Database;
import io.floe.sql.parse.Command;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** A session's options: those of its URL and properties, under those of SET. */
final class SessionOptions {
  private final Options initial;
  private final List<Database> databases;
  private final AtomicReference<Options> set = new AtomicReference<>(Options.NONE);

  SessionOptions(Options initial, List<Database> databases) {
    this.initial = initial;
    this.databases = databases;
  }

  Options current() {
    return initial.overriddenBy(requireNonNull(set.get()));
  }

  /** Runs SET or RESET. One that fails changes nothing. */
  Outcome apply(Command command, Cancellation cancellation) {
    if (command instanceof Command.Set assignment) {
      Options option = Options.NONE.with(assignment.name(), assignment.value());
      databases.forEach(
          database -> database.server().ifPresent(server -> check(server, option, cancellation)));
      set.updateAndGet(options -> options.overriddenBy(option));
    } else {
      Optional<String> name = ((Command.Reset) command).name();
      set.updateAndGet(options -> name.map(options::without).orElse(Options.NONE));
    }
    return new Outcome.Count(0);
  }

  private static void check(ClickHouseServer server, Options option, Cancellation cancellation) {
    try {
      server.checkSettings(option.clickHouseSettings(), cancellation);
    } catch (FloeException e) {
      cancellation.check();
      // A server that does not answer now judges the setting at its first use.
      if (e.code() == ErrorCode.BAD_OPTION) {
        throw e;
      }
    }
  }
}
