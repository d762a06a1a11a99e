package io.floe.sql.statement;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.sql.catalog.Database;
import io.floe.sql.parse.Action;
import io.floe.sql.parse.Command;
import io.floe.sql.procedure.diagnose.Diagnosis;
import io.floe.sql.procedure.draft.Draft;
import io.floe.sql.system.RunTable;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.TemporalText;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of a CALL, and does it. */
public record Procedures(StatementContext context, Loads loads) {
  /** None if it returns no rows. */
  static List<Column> columnsOf(Action procedure) {
    return switch (procedure) {
      case RUN -> RunTable.of(List.of()).columns();
      case DIAGNOSE -> Diagnosis.COLUMNS;
      case DRAFT_CONTRACT -> Draft.COLUMNS;
      default -> List.of();
    };
  }

  public StatementResult call(Command.Planned call) {
    List<@Nullable Object> arguments = new Queries(context).arguments(call);
    if (call.explain() && call.action() != Action.RUN) {
      throw FloeException.unsupported("EXPLAIN of this procedure", "Only floe.run has a plan");
    }
    return switch (call.action()) {
      case RUN ->
          call.explain() ? loads.explain(entities(arguments)) : loads.run(entities(arguments));
      case PURGE ->
          StatementResult.Count.of(
              context
                  .session()
                  .ledger()
                  .purge(moment(arguments), context.request().cancellation()));
      case REFRESH -> refresh(arguments);
      case NATIVE_EXECUTE ->
          executeNatively(texts(arguments, "native_execute", "<connection>", "<its own SQL>"));
      case DIAGNOSE -> diagnose(arguments);
      case DRAFT_CONTRACT ->
          draft(
              texts(
                  arguments,
                  "draft_contract",
                  "<source>.<table>",
                  "<ClickHouse connection>.<table>"));
      case QUERY, INSERT, OVERWRITE -> throw new IllegalArgumentException("not a CALL");
    };
  }

  private StatementResult refresh(List<@Nullable Object> arguments) {
    texts(arguments, "refresh");
    context.session().databases().forEach(Database::refresh);
    return StatementResult.Count.of(0);
  }

  private StatementResult diagnose(List<@Nullable Object> arguments) {
    texts(arguments, "diagnose");
    return context.answer(
        context.executing(
            execution -> Diagnosis.of(context.session(), context.options(), execution)));
  }

  private StatementResult draft(List<String> names) {
    return context.answer(
        context.executing(
            execution ->
                Draft.of(
                    names.get(0), names.get(1), context.session(), context.catalog(execution))));
  }

  private StatementResult executeNatively(List<String> arguments) {
    if (context.options().dryRun()) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "floe.native_execute has no dry run, and floe.dry_run is on",
          "RESET floe.dry_run to run it");
    }
    return context.executing(
        execution -> {
          context.catalog(execution).connection(arguments.get(0)).execute(arguments.get(1));
          return StatementResult.Count.of(0);
        });
  }

  /** Throws unless there is a text for each of the procedure's parameters. */
  private static List<String> texts(
      List<@Nullable Object> arguments, String procedure, String... parameters) {
    if (arguments.size() != parameters.length
        || !arguments.stream().allMatch(String.class::isInstance)) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "floe.%s takes %s"
              .formatted(procedure, parameters.length == 0 ? "no arguments" : "two texts"),
          Arrays.stream(parameters)
              .map(parameter -> "'" + parameter + "'")
              .collect(joining(", ", "Write CALL floe." + procedure + "(", ")")));
    }
    return arguments.stream().map(String::valueOf).toList();
  }

  private List<Entity> entities(List<@Nullable Object> names) {
    Map<String, Entity> loadable =
        Maps.uniqueIndex(
            context.session().config().entities().stream()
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
