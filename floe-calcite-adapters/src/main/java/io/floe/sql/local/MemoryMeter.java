package io.floe.sql.local;

import io.floe.batch.Execution;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.function.Predicate1;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A pass-through operator that charges the memory budget, by estimate, for the rows that the
 * operator above it keeps on the heap. It is public because generated code calls it.
 */
public final class MemoryMeter extends SingleRel implements EnumerableRel {
  private static final int ROW_BYTES = 96;
  private static final int VALUE_BYTES = 32;
  private static final int SEEN_BITS = 1 << 24;

  private final Optional<ImmutableBitSet> groupKey;
  private final Execution execution;
  private long charged;

  /** With a key, only one row is charged for each of its values. */
  MemoryMeter(RelNode input, Optional<ImmutableBitSet> groupKey, Execution execution) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.groupKey = groupKey;
    this.execution = execution;
  }

  /** For an operator that keeps every row. */
  static MemoryMeter ofAllRows(RelNode input, Execution execution) {
    return new MemoryMeter(input, Optional.empty(), execution);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
    Result input = implementor.visitChild(this, 0, (EnumerableRel) getInput(), Prefer.ARRAY);
    BlockBuilder block = new BlockBuilder();
    Expression rows = block.append("rows", input.block);
    boolean scalar = getRowType().getFieldCount() <= 1;
    block.add(
        Expressions.call(
            implementor.stash(this, MemoryMeter.class),
            Types.lookupMethod(MemoryMeter.class, "charging", Enumerable.class),
            scalar ? rows : input.physType.convertTo(rows, JavaRowFormat.ARRAY)));
    return implementor.result(
        scalar
            ? input.physType
            : PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY),
        block.toBlock());
  }

  public <R> Enumerable<R> charging(Enumerable<R> rows) {
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<R> enumerator() {
        // An operator that runs again has let go of its earlier rows.
        execution.chargeHeap(-charged);
        charged = 0;
        BitSet seen = new BitSet();
        return rows.where((Predicate1<R>) row -> charge(row, seen)).enumerator();
      }
    };
  }

  private boolean charge(@Nullable Object row, BitSet seen) {
    execution.cancellation().check();
    @Nullable Object[] values =
        row instanceof Object[] array ? array : new @Nullable Object[] {row};
    if (groupKey.isPresent()) {
      int hash = 0;
      for (int column : groupKey.get()) {
        hash = (hash + Objects.hashCode(values[column])) * 0x9E3779B1;
      }
      int bit = (hash ^ (hash >>> 15)) & (SEEN_BITS - 1);
      if (seen.get(bit)) {
        return true;
      }
      seen.set(bit);
    }
    long bytes = sizeOfRow(values) + (groupKey.isPresent() ? ROW_BYTES : 0);
    charged += bytes;
    execution.chargeHeap(bytes);
    return true;
  }

  static long sizeOfRow(@Nullable Object[] values) {
    long bytes = ROW_BYTES;
    for (Object value : values) {
      bytes += VALUE_BYTES + sizeOf(value);
    }
    return bytes;
  }

  private static long sizeOf(@Nullable Object value) {
    if (value instanceof String text) {
      return VALUE_BYTES + 2L * text.length();
    }
    if (value instanceof BigDecimal number) {
      return number.precision() > 18 ? 3 * VALUE_BYTES + number.precision() / 2 : VALUE_BYTES / 2;
    }
    return value instanceof ByteString bytes ? VALUE_BYTES + bytes.length() : 0;
  }
}
