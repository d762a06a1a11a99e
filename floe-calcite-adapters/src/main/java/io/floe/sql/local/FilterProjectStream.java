package io.floe.sql.local;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.batch.RowSelection;
import io.floe.batch.VectorEncoding;
import io.floe.sql.local.expression.ExactExpressions;
import io.floe.sql.local.expression.LocalCalls;
import io.floe.sql.local.expression.LocalValues;
import io.floe.sql.relation.Scan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Runs a {@link FilterProjectPlan}, as a stream of batches. */
final class FilterProjectStream implements BatchStream {
  private final FilterProjectPlan plan;
  private final Execution execution;
  private final List<RexNode> computed = new ArrayList<>();
  private final List<VectorEncoding> encodings = new ArrayList<>();
  private final CompiledProgram program;
  private final BatchStream input;
  private @Nullable Batch current;

  FilterProjectStream(FilterProjectPlan plan, Execution execution) {
    this.plan = plan;
    this.execution = execution;

    List<VectorEncoding> all = RowBatcher.encodings(plan.columns());
    for (int i = 0; i < all.size(); i++) {
      if (!(plan.outputs().get(i) instanceof RexInputRef)) {
        computed.add(plan.outputs().get(i));
        encodings.add(all.get(i));
      }
    }
    this.program = compile();
    this.input = plan.scan().relation().open(execution);
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      try (Batch batch = input.next()) {
        if (batch == null) {
          return null;
        }
        Batch result = evaluate(batch);
        if (result != null) {
          return result;
        }
      }
    }
  }

  @Override
  public void close() {
    input.close();
  }

  /** For each row that passes the filter, the program gives the computed values, then its index. */
  private CompiledProgram compile() {
    Scan scan = plan.scan();
    RexBuilder builder = scan.getCluster().getRexBuilder();
    ExactExpressions exact = new ExactExpressions(builder);
    int width = scan.getRowType().getFieldCount();
    RelDataType indexed =
        builder
            .getTypeFactory()
            .builder()
            .addAll(new LocalCalls(builder).carried(scan.getRowType()).getFieldList())
            .add("index", SqlTypeName.INTEGER)
            .uniquify()
            .build();
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(computed, plan.condition().orElse(null));
    RelNode rows =
        new LocalScan(
            scan.getCluster(),
            indexed,
            () -> LocalScan.rowsOf(requireNonNull(current), scan, read));
    List<RexNode> outputs = new ArrayList<>(exact.apply(computed));
    outputs.add(builder.makeInputRef(rows, width));
    return new CompiledProgram(
        Operators.calc(
            rows,
            outputs,
            plan.condition().map(condition -> condition.accept(exact)).orElse(null)));
  }

  private @Nullable Batch evaluate(Batch batch) {
    current = batch;
    BitSet kept = new BitSet();
    try (BatchBuilder values = BatchBuilder.of(encodings, execution.allocator())) {
      int count = 0;
      for (Iterator<@Nullable Object[]> rows = program.run(); rows.hasNext(); count++) {
        execution.cancellation().check();
        @Nullable Object[] row = rows.next();
        for (int i = 0; i < computed.size(); i++) {
          RowBatcher.store(
              LocalValues.fromLocal(row[i], computed.get(i).getType()), values.vector(i), count);
        }
        kept.set((Integer) requireNonNull(row[computed.size()]));
      }
      try (Batch results = values.finish(count)) {
        return count == 0 ? null : assemble(batch, new RowSelection(kept), results);
      }
    }
  }

  private Batch assemble(Batch batch, RowSelection kept, Batch results) {
    Iterator<FieldVector> next = results.vectors().iterator();
    try (BatchBuilder output = new BatchBuilder()) {
      for (RexNode column : plan.outputs()) {
        // A computed vector has just the kept rows, so it is shared whole.
        output.addRows(
            column instanceof RexInputRef passed
                ? batch.vectors().get(passed.getIndex())
                : next.next(),
            kept);
      }
      return output.finish(kept.count());
    }
  }
}
