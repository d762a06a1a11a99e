package io.floe.sql.procedure;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.sql.parse.Signature;
import io.floe.sql.statement.Loads;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import io.floe.sql.system.RunTable;
import io.floe.type.Column;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code CALL floe.run}: loads entities from their own queries. */
final class RunProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "run",
        "Loads entities. It takes any number of names; with none, all that have a query.",
        List.of(Column.text("entity")),
        RunTable.of(List.of()).columns(),
        Signature.Effect.LOADS);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    return new Loads(context).run(entities(arguments.values(), context));
  }

  @Override
  public StatementResult explain(Arguments arguments, StatementContext context) {
    return new Loads(context).explain(entities(arguments.values(), context));
  }

  private static List<Entity> entities(List<@Nullable Object> names, StatementContext context) {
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
    Set<Entity> chosen = new LinkedHashSet<>();
    for (Object name : names) {
      Optional<String> exact = Spelling.resolve(String.valueOf(name), loadable.keySet());
      if (exact.isEmpty()) {
        throw new FloeException(
            ErrorCode.INVALID_STATEMENT,
            "There is no entity " + name + " that has a query",
            Spelling.suggest(String.valueOf(name), loadable.keySet()));
      }
      chosen.add(requireNonNull(loadable.get(exact.get())));
    }
    return List.copyOf(names.isEmpty() ? loadable.values() : chosen);
  }
}
