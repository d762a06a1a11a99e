package io.floe.sql.parse;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A statement that has been parsed, with its parameters still unbound. */
public sealed interface Command {
  default int parameterCount() {
    return 0;
  }

  default boolean returnsRows() {
    return false;
  }

  /** Whether a read-only connection must refuse it. */
  default boolean writes() {
    return false;
  }

  /** SET. */
  record Set(Assignment assignment) implements Command {
    @Override
    public int parameterCount() {
      return assignment.written().isEmpty() ? 1 : 0;
    }
  }

  /** RESET, of every option if there is no name. */
  record Reset(Optional<String> name) implements Command {}

  /**
   * A query, an INSERT or a CALL.
   *
   * @param procedure present for a CALL
   * @param sql in Calcite's syntax; of a CALL, a SELECT of 0 and then its arguments. It is kept as
   *     text, since Calcite changes a tree as it validates it
   * @param explain whether only its plan is asked for
   */
  record Planned(
      Action action,
      Optional<Signature> procedure,
      String sql,
      boolean byName,
      List<Assignment> settings,
      boolean explain,
      int parameterCount)
      implements Command {
    @Override
    public boolean returnsRows() {
      return explain
          || action == Action.QUERY
          || procedure.filter(called -> !called.results().isEmpty()).isPresent();
    }

    @Override
    public boolean writes() {
      return !explain && effect() != Signature.Effect.READS;
    }

    public Signature.Effect effect() {
      return procedure
          .map(Signature::effect)
          .orElse(action.isInsert() ? Signature.Effect.LOADS : Signature.Effect.READS);
    }

    /** A fresh tree, with its parameters open. */
    public SqlNode tree() {
      return CommandParser.tree(sql);
    }

    /** A fresh tree, with each parameter as a literal. */
    public SqlNode bind(List<@Nullable Object> parameters) {
      return parameterCount == 0
          ? tree()
          : requireNonNull(tree().accept(new ParameterBinder(parameters)));
    }
  }
}
