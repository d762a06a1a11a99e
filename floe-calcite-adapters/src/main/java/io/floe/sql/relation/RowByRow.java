package io.floe.sql.relation;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * A query that only filters one relation's rows and computes from each, and so gives the same rows
 * if it is run on each range by itself.
 *
 * @param sources for each of its columns, the relation's that it passes on unchanged
 */
public record RowByRow(Relation relation, List<OptionalInt> sources) {
  public static Optional<RowByRow> of(RelNode rel) {
    if (rel instanceof Scan scan) {
      return Optional.of(
          new RowByRow(
              scan.relation(),
              IntStream.range(0, scan.getRowType().getFieldCount())
                  .mapToObj(OptionalInt::of)
                  .toList()));
    }
    if (rel instanceof Project project && !project.containsOver()) {
      return of(project.getInput()).map(input -> input.selecting(project.getProjects()));
    }
    return rel instanceof Filter filter ? of(filter.getInput()) : Optional.empty();
  }

  public boolean isSplitBy(int column) {
    return sources.get(column).stream().anyMatch(relation::isSplitBy);
  }

  private RowByRow selecting(List<RexNode> values) {
    return new RowByRow(
        relation,
        values.stream()
            .map(
                value ->
                    value instanceof RexInputRef passed
                        ? sources.get(passed.getIndex())
                        : OptionalInt.empty())
            .toList());
  }
}
