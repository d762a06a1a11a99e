package io.floe.sql;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.catalog.Database;
import io.floe.sql.parse.Assignment;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.Signature;
import io.floe.sql.statement.StatementRequest;
import io.floe.sql.statement.StatementResult;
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

  /** With a statement's SETTINGS, which one load has once. */
  Options of(Command.Planned command, StatementRequest request) {
    Options options = current();
    for (Assignment setting : command.settings()) {
      String value = setting.value(request.parameters());
      if (!request.sets().stream().map(setting::value).allMatch(value::equals)) {
        throw new FloeException(
            ErrorCode.BAD_OPTION,
            "The batch is one load, but its sets of parameters differ in the setting "
                + setting.name(),
            "Give it one value, or execute each set by itself");
      }
      options = options.withForStatement(setting.name(), value);
    }
    if (command.effect() != Signature.Effect.LOADS
        && (options.runId().isPresent() || options.loadKey().isPresent())) {
      throw new FloeException(
          ErrorCode.BAD_OPTION, "floe.run_id and floe.load_key belong to a load", "Leave them out");
    }
    return options;
  }

  /** Runs SET or RESET. One that fails changes nothing. */
  StatementResult apply(Command command, StatementRequest request) {
    if (command instanceof Command.Set given) {
      Options option =
          Options.NONE.with(
              given.assignment().name(), given.assignment().value(request.parameters()), "SET");
      check(option, request.cancellation());
      set.updateAndGet(options -> options.overriddenBy(option));
    } else {
      Optional<String> name = ((Command.Reset) command).name();
      set.updateAndGet(options -> name.map(options::without).orElse(Options.NONE));
    }
    return StatementResult.Count.of(0);
  }

  /** A read-only connection's refusal counts only if no other connection may take the setting. */
  private void check(Options option, Cancellation cancellation) {
    List<ClickHouseServer> servers =
        databases.stream().flatMap(database -> database.server().stream()).toList();
    int readOnly = 0;
    for (ClickHouseServer server : servers) {
      try {
        server.settings().check(option.clickHouseSettings(), cancellation);
      } catch (FloeException e) {
        cancellation.check();
        boolean isExcused =
            e.fault().number() == ClickHouseErrors.READONLY && ++readOnly < servers.size();
        // A server that does not answer now judges the setting at its first use.
        if (e.code() == ErrorCode.BAD_OPTION && !isExcused) {
          throw e;
        }
      }
    }
  }
}
