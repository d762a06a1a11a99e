package io.floe.sql.plan;

import io.floe.clickhouse.schema.WantedColumn;
import io.floe.source.RowWindow;
import io.floe.sql.local.LocalPlans;
import io.floe.sql.relation.ColumnLineage;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.Scan;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;

/**
 * A validated query, as a tree of relational operators.
 *
 * @param names of its columns, as the user wrote them
 */
public record Query(RelNode root, List<String> names) {
  /** The query with a limit on its rows. Zero is no limit. */
  public Query limit(long mostRows) {
    return mostRows == 0
        ? this
        : new Query(
            LogicalSort.create(
                root,
                RelCollations.EMPTY,
                null,
                root.getCluster().getRexBuilder().makeExactLiteral(BigDecimal.valueOf(mostRows))),
            names);
  }

  public QueryPlan plan() {
    return LocalPlans.of(root, false);
  }

  /**
   * A plan that leaves it to the gate to reject a row whose bad value an expression cannot take.
   */
  public QueryPlan planForGate() {
    return LocalPlans.of(root, true);
  }

  /** The query with only those columns, so that the others are never read. */
  public Query select(List<Integer> columns) {
    return new Query(
        RelOptUtil.createProject(root, columns), columns.stream().map(names::get).toList());
  }

  /** Its columns as a load would create them. One that is a table's own has that table's type. */
  public List<WantedColumn> wanted() {
    List<Column> columns = SqlTypes.columnsOf(root.getRowType());
    return IntStream.range(0, names.size())
        .mapToObj(
            index -> {
              WantedColumn column =
                  ColumnLineage.unchanged(root, index)
                      .orElseGet(() -> WantedColumn.of(columns.get(index)));
              return column
                  .named(names.get(index))
                  .as(column.type(), columns.get(index).nullable());
            })
        .toList();
  }

  /** The same operators, over what the function makes of each relation that they read. */
  public Query over(UnaryOperator<Relation> reading) {
    return new Query(
        root.accept(
            new RelHomogeneousShuttle() {
              @Override
              public RelNode visit(RelNode rel) {
                return rel instanceof Scan scan
                    ? scan.replacing(scan, reading.apply(scan.relation()))
                    : super.visit(rel);
              }
            }),
        names);
  }

  /** Pushes a load's window into the source, if it can filter on those columns. */
  public Query within(RowWindow window) {
    return root instanceof Scan scan
        ? scan.relation()
            .within(window)
            .map(recent -> new Query(scan.replacing(scan, recent), names))
            .orElse(this)
        : this;
  }
}
