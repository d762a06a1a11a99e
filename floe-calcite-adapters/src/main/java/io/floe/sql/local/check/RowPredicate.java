package io.floe.sql.local.check;

import com.google.common.collect.Iterators;
import io.floe.batch.RowReader;
import io.floe.error.FloeException;
import io.floe.gate.rule.CheckRule;
import io.floe.sql.local.CompiledProgram;
import io.floe.sql.local.LocalScan;
import io.floe.sql.local.Operators;
import io.floe.sql.local.expression.ExactExpressions;
import io.floe.sql.local.expression.LocalCalls;
import io.floe.sql.local.expression.LocalValues;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnValues;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates any check predicate, a row at a time, through Calcite's generated code. One thread uses
 * it at a time.
 */
final class RowPredicate implements CheckRule.Test {
  private final List<RelDataTypeField> fields;
  private final List<Column> columns;
  private final int[] read;
  private final CompiledProgram program;
  private final Cell cell = new Cell();
  private Iterator<@Nullable Object[]> remaining = Collections.emptyIterator();

  RowPredicate(Filter predicate) {
    RexBuilder builder = predicate.getCluster().getRexBuilder();
    this.fields = predicate.getRowType().getFieldList();
    this.columns = SqlTypes.columnsOf(predicate.getRowType());
    this.read = RelOptUtil.InputFinder.bits(predicate.getCondition()).toArray();
    RelNode rows =
        new LocalScan(
            predicate.getCluster(),
            new LocalCalls(builder).carried(predicate.getRowType()),
            () -> remaining);
    this.program =
        new CompiledProgram(
            Operators.calc(
                rows,
                List.of(predicate.getCondition().accept(new ExactExpressions(builder))),
                null));
  }

  @Override
  public BitSet failing(List<ColumnValues> values, int rows) {
    BitSet failing = new BitSet();
    int row = 0;
    while (row < rows) {
      remaining =
          Iterators.transform(IntStream.range(row, rows).iterator(), index -> rowOf(values, index));
      try {
        for (Iterator<@Nullable Object[]> results = program.run(); results.hasNext(); row++) {
          failing.set(row, Objects.equals(results.next()[0], false));
        }
      } catch (FloeException thrown) {
        // The program starts again behind the row on which it threw.
        failing.set(row++);
      }
    }
    return failing;
  }

  private @Nullable Object[] rowOf(List<ColumnValues> values, int row) {
    @Nullable Object[] local = new Object[fields.size()];
    for (int column : read) {
      values.get(column).read(row, cell);
      local[column] =
          LocalValues.toLocal(
              RowReader.valueOf(cell, columns.get(column).type()), fields.get(column).getType());
    }
    return local;
  }
}
