package io.floe.sql;

import com.google.common.collect.Maps;
import io.floe.batch.Cell;
import io.floe.batch.Execution;
import io.floe.batch.TemporalText;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.sql.catalog.Database;
import io.floe.sql.parse.Action;
import io.floe.sql.parse.Command;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of a CALL, and does it. */
record Procedures(Scope scope, Loads loads) {
  Outcome call(Command.Planned call) {
    List<@Nullable Object> arguments = new Queries(scope).arguments(call);
    if (call.action() == Action.RUN) {
      return loads.run(entities(arguments), call.explain());
    }
    if (call.explain()) {
      throw FloeException.unsupported("EXPLAIN of this procedure", "Only floe.run has a plan");
    }
    if (call.action() == Action.PURGE) {
      return Outcome.Count.of(
          scope.estate().store().purge(moment(arguments), scope.request().cancellation()));
    }
    if (call.action() == Action.REFRESH) {
      refresh(arguments);
    } else {
      executeNatively(arguments);
    }
    return Outcome.Count.of(0);
  }

  private void refresh(List<@Nullable Object> arguments) {
    if (!arguments.isEmpty()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "floe.refresh takes no arguments",
          "Write CALL floe.refresh()");
    }
    scope.estate().databases().forEach(Database::refresh);
  }

  private void executeNatively(List<@Nullable Object> arguments) {
    if (arguments.size() != 2
        || !(arguments.get(0) instanceof String connection)
        || !(arguments.get(1) instanceof String sql)) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "floe.native_execute takes two texts",
          "Write CALL floe.native_execute('<connection>', '<its own SQL>')");
    }
    if (scope.options().dryRun()) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "floe.native_execute has no dry run, and floe.dry_run is on",
          "RESET floe.dry_run to run it");
    }
    try (Execution execution = scope.newExecution()) {
      Scope.explained(
          execution,
          () -> {
            scope.catalog(execution, Optional.empty()).connection(connection).execute(sql);
            return true;
          });
    }
  }

  private List<Entity> entities(List<@Nullable Object> names) {
    Map<String, Entity> loadable =
        Maps.uniqueIndex(
            scope.estate().config().entities().stream()
                .filter(entity -> entity.query().isPresent())
                .toList(),
            Entity::name);
    if (loadable.isEmpty()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "No entity has a query for floe.run to load",
          "Give one a source with a query, or load with INSERT");
    }
    return names.isEmpty()
        ? List.copyOf(loadable.values())
        : names.stream()
            .map(String::valueOf)
            .map(
                name ->
                    Spelling.resolve(name, loadable.keySet())
                        .map(loadable::get)
                        .orElseThrow(
                            () ->
                                new FloeException(
                                    ErrorCode.INVALID_STATEMENT,
                                    "There is no entity " + name + " that has a query",
                                    Spelling.suggest(name, loadable.keySet()))))
            .distinct()
            .toList();
  }

  private static Instant moment(List<@Nullable Object> arguments) {
    Cell cell = new Cell();
    cell.setText(arguments.size() == 1 ? String.valueOf(arguments.get(0)) : "");
    if (!TemporalText.parse(cell)) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "floe.purge takes one timestamp",
          "Write CALL floe.purge(CURRENT_TIMESTAMP - INTERVAL '30' DAY), or a time in UTC such as"
              + " '2024-01-31 10:00:00'");
    }
    return cell.timestamp().toInstant(ZoneOffset.UTC);
  }
}
