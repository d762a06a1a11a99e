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

  /** SET. */
  record Set(String name, String value) implements Command {}

  /** RESET, of every option if there is no name. */
  record Reset(Optional<String> name) implements Command {}

  /**
   * A query or an INSERT. It is kept as text, since Calcite changes a tree as it validates it.
   *
   * @param explain whether only its plan is asked for
   */
  record Planned(String sql, boolean isInsert, boolean explain, int parameterCount)
      implements Command {
    @Override
    public boolean returnsRows() {
      return explain || !isInsert;
    }

    /** A fresh tree, with each parameter as a literal. */
    public SqlNode bind(List<@Nullable Object> parameters) {
      SqlNode tree = CommandParser.tree(sql);
      return parameterCount == 0
          ? tree
          : requireNonNull(tree.accept(new ParameterBinder(parameters)));
    }
  }
}
