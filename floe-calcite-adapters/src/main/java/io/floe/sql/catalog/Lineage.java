package io.floe.sql.catalog;

import io.floe.batch.Column;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;

/** Finds the scanned columns from which a query's column is computed. */
public final class Lineage {
  private Lineage() {}

  /** A column of a table, which has the name that the statement gave it. */
  public record Origin(List<String> table, Column column) {}

  public static Stream<Origin> of(RelNode rel, int column) {
    if (rel instanceof Scan scan) {
      return Stream.of(
          new Origin(scan.getTable().getQualifiedName(), scan.relation().columns().get(column)));
    }
    if (rel instanceof Project project) {
      return of(
          project.getInput(),
          RelOptUtil.InputFinder.bits(project.getProjects().get(column)).asList());
    }
    if (rel instanceof Aggregate aggregate) {
      int call = column - aggregate.getGroupCount();
      return of(
          aggregate.getInput(),
          call < 0
              ? List.of(aggregate.getGroupSet().nth(column))
              : aggregate.getAggCallList().get(call).getArgList());
    }
    if (rel instanceof BiRel pair) {
      int right = column - pair.getLeft().getRowType().getFieldCount();
      return right < 0 ? of(pair.getLeft(), column) : of(pair.getRight(), right);
    }
    return rel.getInputs().stream()
        .filter(input -> column < input.getRowType().getFieldCount())
        .flatMap(input -> of(input, column));
  }

  private static Stream<Origin> of(RelNode rel, List<Integer> columns) {
    return columns.stream().flatMap(column -> of(rel, column));
  }
}
