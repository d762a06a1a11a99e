package io.floe.sql.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.floe.config.Entity;
import io.floe.config.Schema;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.parse.CommandParser;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.validate.SqlNameMatchers;

/**
 * Tells from its text alone, with no database, whether an expression looks at just one row, as a
 * check must.
 */
public final class RowConditions {
  private RowConditions() {}

  /**
   * A warning for each check that does not, and for each assertion that cannot be parsed. The other
   * entities can still be loaded.
   */
  public static void warnOfChecks(List<Entity> entities, Consumer<SQLWarning> warnings) {
    for (Entity entity : entities) {
      Schema schema = entity.rules().schema();
      for (Schema.Check check : Iterables.concat(schema.checks(), schema.assertions())) {
        boolean isCheck = schema.checks().contains(check);
        try {
          if (!isOfOneRow(CommandParser.expression(check.expression())) && isCheck) {
            throw refusal();
          }
        } catch (FloeException e) {
          warnings.accept(
              ErrorCode.CHECK_CANNOT_RUN.warning(
                  "The %s %s of the entity %s can never run. %s %s"
                      .formatted(
                          isCheck ? "check" : "assertion",
                          check.name(),
                          entity.name(),
                          e.problem(),
                          e.remedy())));
        }
      }
    }
  }

  /** Whether it has no subquery, window or aggregate. */
  public static boolean isOfOneRow(SqlNode expression) {
    // With no recursion, which a long chain of OR would overflow.
    return Streams.stream(
            Traverser.<SqlNode>forTree(
                    node ->
                        (node instanceof SqlCall call
                                ? call.getOperandList()
                                : node instanceof SqlNodeList list ? list : List.<SqlNode>of())
                            .stream().filter(Objects::nonNull).toList())
                .breadthFirst(expression))
        .noneMatch(
            node ->
                node.isA(SqlKind.QUERY)
                    || node.getKind() == SqlKind.OVER
                    || (node instanceof SqlCall call && isAggregate(call)));
  }

  static FloeException refusal() {
    return new FloeException(
        ErrorCode.INVALID_STATEMENT,
        "It is not a condition on one row",
        "Write one such as amount > 0, with no aggregate, window or subquery");
  }

  private static boolean isAggregate(SqlCall call) {
    List<SqlOperator> known = new ArrayList<>(List.of(call.getOperator()));
    if (call.getOperator() instanceof SqlUnresolvedFunction function) {
      QueryValidator.OPERATORS.lookupOperatorOverloads(
          function.getNameAsId(),
          null,
          SqlSyntax.FUNCTION,
          known,
          SqlNameMatchers.withCaseSensitive(false));
    }
    return known.stream().anyMatch(SqlOperator::isAggregator);
  }
}
