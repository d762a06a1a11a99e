package io.floe.sql.local;

import com.google.common.collect.Iterators;
import io.floe.batch.Batch;
import io.floe.batch.RowReader;
import io.floe.sql.local.expression.LocalValues;
import io.floe.sql.relation.Scan;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.util.ImmutableBitSet;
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

  /** Generated code calls this, and takes a row of one column as the bare value. */
  public Enumerable<@Nullable Object> rows() {
    boolean scalar = getRowType().getFieldCount() == 1;
    Iterable<@Nullable Object> rows =
        () -> Iterators.transform(opener.get(), row -> scalar ? row[0] : row);
    return Linq4j.asEnumerable(rows);
  }

  /**
   * The rows of a batch, each followed by its index. Only the columns given are read, so only they
   * can fail to convert.
   */
  static Iterator<@Nullable Object[]> rowsOf(Batch batch, Scan scan, ImmutableBitSet columns) {
    RowReader reader = new RowReader(scan.relation().columns(), batch);
    List<RelDataTypeField> fields = scan.getRowType().getFieldList();
    int[] read = columns.toArray();
    return Iterators.transform(
        IntStream.range(0, batch.rows()).iterator(),
        row -> {
          @Nullable Object[] values = new Object[fields.size() + 1];
          for (int column : read) {
            values[column] =
                LocalValues.toLocal(reader.get(row, column), fields.get(column).getType());
          }
          values[fields.size()] = row;
          return values;
        });
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
    PhysType type =
        PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY);
    return implementor.result(
        type, Blocks.toBlock(Expressions.call(implementor.stash(this, LocalScan.class), "rows")));
  }
}
