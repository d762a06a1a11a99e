package io.floe.sql.local;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The leaf of a local plan, which gives generated code the rows of an iterator. */
public final class LocalScan extends AbstractRelNode implements EnumerableRel {
  private final Supplier<Iterator<@Nullable Object[]>> opener;

  /** Each opening gives the rows anew, as arrays of local values. */
  public LocalScan(
      RelOptCluster cluster,
      RelDataType carriedRow,
      Supplier<Iterator<@Nullable Object[]>> opener) {
    super(cluster, cluster.traitSetOf(EnumerableConvention.INSTANCE));
    this.rowType = carriedRow;
    this.opener = opener;
  }

  Supplier<Iterator<@Nullable Object[]>> opener() {
    return opener;
  }

  /** Generated code calls this, and takes a row of one column as the bare value. */
  public Enumerable<@Nullable Object> rows() {
    boolean scalar = getRowType().getFieldCount() == 1;
    Iterable<@Nullable Object> rows =
        () -> Iterators.transform(opener.get(), row -> scalar ? row[0] : row);
    return Linq4j.asEnumerable(rows);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
    PhysType type =
        PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY);
    return implementor.result(
        type, Blocks.toBlock(Expressions.call(implementor.stash(this, LocalScan.class), "rows")));
  }
}
