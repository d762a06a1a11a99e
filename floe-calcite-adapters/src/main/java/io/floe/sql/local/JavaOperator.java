package io.floe.sql.local;

import com.google.common.collect.Iterators;
import io.floe.sql.local.expression.LocalValues;
import java.util.Iterator;
import java.util.function.UnaryOperator;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * A plan operator that passes its input's rows through a Java function, between operators that
 * Calcite generates. It is public because generated code calls it.
 */
public final class JavaOperator extends SingleRel implements EnumerableRel {
  private final UnaryOperator<Iterator<@Nullable Object[]>> work;

  JavaOperator(
      RelNode input, RelDataType rowType, UnaryOperator<Iterator<@Nullable Object[]>> work) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.rowType = rowType;
    this.work = work;
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
    Result input = implementor.visitChild(this, 0, (EnumerableRel) getInput(), Prefer.ARRAY);
    BlockBuilder block = new BlockBuilder();
    Expression given = block.append("rows", input.block);
    Expression rows =
        getInput().getRowType().getFieldCount() == 1
            ? given
            : input.physType.convertTo(given, JavaRowFormat.ARRAY);
    block.add(
        Expressions.call(
            implementor.stash(this, JavaOperator.class),
            Types.lookupMethod(JavaOperator.class, "over", Enumerable.class),
            rows));
    return implementor.result(
        PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY),
        block.toBlock());
  }

  /** Generated code has a row of one column as the bare value. */
  public Enumerable<@Nullable Object> over(Enumerable<@Nullable Object> input) {
    int width = getInput().getRowType().getFieldCount();
    boolean scalar = getRowType().getFieldCount() == 1;
    Iterable<@Nullable Object> rows =
        () ->
            Iterators.transform(
                work.apply(
                    Iterators.transform(input.iterator(), row -> LocalValues.asArray(row, width))),
                row -> scalar ? row[0] : row);
    return Linq4j.asEnumerable(rows);
  }
}
