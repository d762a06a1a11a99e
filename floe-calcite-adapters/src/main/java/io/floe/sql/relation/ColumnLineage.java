package io.floe.sql.relation;

import com.google.common.base.Joiner;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Column;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Finds the scanned columns from which a query's column is computed. */
public final class ColumnLineage {
  private ColumnLineage() {}

  /** A column of a table, which has the name that the statement gave it. */
  public record Origin(List<String> table, Column column) {}

  public static Stream<Origin> of(RelNode rel, int column) {
    if (rel instanceof Scan scan) {
      return scan.origins(column).stream();
    }
    if (rel instanceof RecursiveReference round) {
      return of(round.first(), column);
    }
    if (rel instanceof Project project) {
      return of(project.getInputs(), project.getProjects().get(column));
    }
    if (rel instanceof Aggregate aggregate) {
      int call = column - aggregate.getGroupCount();
      return of(
          aggregate.getInput(),
          call < 0
              ? List.of(aggregate.getGroupSet().nth(column))
              : aggregate.getAggCallList().get(call).getArgList());
    }
    if (rel instanceof BiRel) {
      return sideBySide(rel.getInputs(), column);
    }
    return rel.getInputs().stream()
        .filter(input -> column < input.getRowType().getFieldCount())
        .flatMap(input -> of(input, column));
  }

  /**
   * For an expression over the inputs' columns, side by side. A condition chooses a value, and is
   * no part of it.
   */
  public static Stream<Origin> of(List<RelNode> inputs, RexNode expression) {
    return columnsIn(expression).distinct().flatMap(column -> sideBySide(inputs, column));
  }

  /** The scanned column whose values that one has unchanged, as a load would create it. */
  public static Optional<WantedColumn> unchanged(RelNode rel, int column) {
    if (rel instanceof Scan scan) {
      return Optional.of(scan.relation().wanted(column));
    }
    if (rel instanceof Project project) {
      return project.getProjects().get(column) instanceof RexInputRef reference
          ? unchanged(project.getInput(), reference.getIndex())
          : Optional.empty();
    }
    if (rel instanceof Aggregate aggregate) {
      return column < aggregate.getGroupCount()
          ? unchanged(aggregate.getInput(), aggregate.getGroupSet().nth(column))
          : Optional.empty();
    }
    if (rel instanceof BiRel both) {
      int right = column - both.getLeft().getRowType().getFieldCount();
      return right < 0 ? unchanged(both.getLeft(), column) : unchanged(both.getRight(), right);
    }
    return rel instanceof Filter || rel instanceof Sort
        ? unchanged(rel.getInput(0), column)
        : Optional.empty();
  }

  /** The zone of those columns, or UTC for none. Throws if they have several. */
  public static ZoneId oneZone(Stream<Origin> origins) {
    List<ZoneId> zones = origins.map(origin -> origin.column.zone()).distinct().toList();
    if (zones.size() > 1) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "A value that needs a time zone comes from columns in " + Joiner.on(" and ").join(zones),
          "CAST each column by itself to the type that is wanted, before they are combined");
    }
    return zones.isEmpty() ? ZoneOffset.UTC : zones.get(0);
  }

  private static Stream<Origin> of(RelNode rel, List<Integer> columns) {
    return columns.stream().flatMap(column -> of(rel, column));
  }

  private static Stream<Origin> sideBySide(List<RelNode> inputs, int column) {
    int right = column - inputs.get(0).getRowType().getFieldCount();
    return right < 0 ? of(inputs.get(0), column) : of(inputs.get(1), right);
  }

  private static Stream<Integer> columnsIn(RexNode expression) {
    if (expression instanceof RexCall call) {
      return IntStream.range(0, call.getOperands().size())
          .filter(index -> !call.isA(SqlKind.CASE) || !RexUtil.isCasePredicate(call, index))
          .mapToObj(call.getOperands()::get)
          .flatMap(ColumnLineage::columnsIn);
    }
    return expression instanceof RexInputRef reference
        ? Stream.of(reference.getIndex())
        : Stream.empty();
  }
}
