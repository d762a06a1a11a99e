package io.floe.sql.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Table;
import com.google.common.primitives.Bytes;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.CellReader;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.batch.RowReader;
import io.floe.batch.RowSelection;
import io.floe.batch.VectorEncoding;
import io.floe.error.FloeException;
import io.floe.sql.local.expression.ExactExpressions;
import io.floe.sql.local.expression.LocalCalls;
import io.floe.sql.local.expression.LocalValues;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Runs a {@link FilterProjectPlan}, as a stream of batches. */
final class FilterProjectStream implements BatchStream {
  private final FilterProjectPlan plan;
  private final Execution execution;
  private final List<Column> given;
  private final List<Column> columns;
  private final List<RexNode> computed;

  /** Where each of the computed columns is among the outputs. */
  private final int[] places;

  private final int[] read;
  private final InvalidRows invalidRows;
  private final CompiledProgram program;
  private final BatchStream input;
  private Iterator<@Nullable Object[]> remaining = Collections.emptyIterator();
  private int row;

  FilterProjectStream(FilterProjectPlan plan, Execution execution) {
    this.plan = plan;
    this.execution = execution;
    this.given = plan.source().columns();
    this.columns = plan.columns();
    this.computed = plan.computed();
    this.places =
        IntStream.range(0, columns.size())
            .filter(place -> !(plan.outputs().get(place) instanceof RexInputRef))
            .toArray();
    this.read = RelOptUtil.InputFinder.bits(computed, plan.condition().orElse(null)).toArray();
    this.invalidRows = new InvalidRows(plan);
    this.program = compile();
    this.input = plan.source().open(execution);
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
    RelNode source = plan.input();
    RexBuilder builder = source.getCluster().getRexBuilder();
    ExactExpressions exact = new ExactExpressions(builder);
    RelDataType indexed =
        builder
            .getTypeFactory()
            .builder()
            .addAll(new LocalCalls(builder).carried(source.getRowType()).getFieldList())
            .add("index", SqlTypeName.INTEGER)
            .uniquify()
            .build();
    RelNode rows = new LocalScan(source.getCluster(), indexed, () -> remaining);
    List<RexNode> outputs = new ArrayList<>(exact.apply(computed));
    outputs.add(builder.makeInputRef(rows, source.getRowType().getFieldCount()));
    return new CompiledProgram(
        Operators.calc(
            rows,
            outputs,
            plan.condition().map(condition -> condition.accept(exact)).orElse(null)));
  }

  private @Nullable Batch evaluate(Batch batch) {
    RowReader reader = new RowReader(given, batch);
    try (Results results = new Results()) {
      // The program starts again behind each row on which it throws.
      for (int first = 0; first < batch.rows(); first = row + 1) {
        row = first;
        remaining =
            Iterators.transform(
                IntStream.range(first, batch.rows()).iterator(), index -> inputOf(reader, index));
        Iterator<@Nullable Object[]> rows = program.run();
        while (hasNext(rows, reader, results)) {
          execution.cancellation().check();
          @Nullable Object[] values = rows.next();
          results.add((Integer) requireNonNull(values[computed.size()]), values);
        }
      }
      return results.kept.isEmpty() ? null : results.assemble(batch);
    }
  }

  /** Only the columns that are needed are read, so only they can fail to convert. */
  private @Nullable Object[] inputOf(RowReader reader, int index) {
    row = index;
    List<RelDataTypeField> fields = plan.input().getRowType().getFieldList();
    @Nullable Object[] values = new Object[fields.size() + 1];
    for (int column : read) {
      values[column] =
          LocalValues.toLocal(reader.getOrSpecial(index, column), fields.get(column).getType());
    }
    values[fields.size()] = index;
    return values;
  }

  /** False also after a row that failed for a bad value, which is then computed by itself. */
  private boolean hasNext(Iterator<@Nullable Object[]> rows, RowReader reader, Results results) {
    try {
      return rows.hasNext();
    } catch (FloeException e) {
      execution.cancellation().check();
      if (Arrays.stream(read).allMatch(column -> reader.invalidText(row, column).isEmpty())) {
        throw e;
      }
      invalidRows.moveTo(reader, row);
      Object wanted = invalidRows.test();
      if (wanted instanceof InvalidRows.Failure failure) {
        // It is told of a column that comes from the bad value, or else of the first.
        int place =
            Iterables.indexOf(
                plan.outputs(), output -> RelOptUtil.InputFinder.bits(output).get(failure.input()));
        results.failures.put(Math.max(0, place), results.count, failure);
      }
      if (!wanted.equals(false)) {
        results.add(row, computed.stream().map(invalidRows::compute).toArray());
      }
      return false;
    }
  }

  /** The computed values of the rows of one batch that pass the filter. */
  private final class Results implements AutoCloseable {
    private final BatchBuilder values =
        BatchBuilder.of(
            RowBatcher.encodings(Arrays.stream(places).mapToObj(columns::get).toList()),
            execution.allocator());
    private final BitSet kept = new BitSet();

    /** By output and row. */
    private final Table<Integer, Integer, InvalidRows.Failure> failures = HashBasedTable.create();

    private int count;

    void add(int index, @Nullable Object[] local) {
      for (int i = 0; i < places.length; i++) {
        if (local[i] instanceof InvalidRows.Failure failure) {
          failures.row(places[i]).putIfAbsent(count, failure);
        } else {
          RowBatcher.store(
              LocalValues.fromLocal(local[i], computed.get(i).getType()), values.vector(i), count);
        }
      }
      kept.set(index);
      count++;
    }

    Batch assemble(Batch batch) {
      RowSelection rows = new RowSelection(kept);
      try (Batch results = values.finish(count);
          BatchBuilder output = new BatchBuilder()) {
        Iterator<FieldVector> next = results.vectors().iterator();
        for (RexNode column : plan.outputs()) {
          // A computed vector has just the kept rows, so it is shared whole.
          output.addRows(
              column instanceof RexInputRef passed
                  ? batch.vectors().get(passed.getIndex())
                  : next.next(),
              rows);
        }
        Batch plain = output.finish(count);
        return failures.isEmpty() ? plain : marked(plain);
      }
    }

    @Override
    public void close() {
      values.close();
    }

    @SuppressWarnings("EnumOrdinal") // A mark's byte is its place.
    private Batch marked(Batch plain) {
      try (plain;
          BatchBuilder output = new BatchBuilder()) {
        Cell cell = new Cell();
        for (int place = 0; place < columns.size(); place++) {
          if (!failures.containsRow(place)) {
            output.addShared(plain.vectors().get(place));
            continue;
          }
          CellReader cells = new CellReader(columns.get(place).type(), plain.vectors().get(place));
          FieldVector vector = output.add(VectorEncoding.MARKED.newVector(execution.allocator()));
          for (int index = 0; index < count; index++) {
            InvalidRows.Failure failure = failures.get(place, index);
            cells.readRaw(index, cell);
            if (cell.form() != Cell.Form.TEXT && cell.form() != Cell.Form.BINARY) {
              String text = CellText.of(cell);
              if (text == null && failure == null) {
                continue;
              }
              cell.setText(text == null ? requireNonNull(failure).text() : text);
            }
            byte mark = (byte) (failure == null ? cells.markOf(index) : failure.mark()).ordinal();
            RowBatcher.store(
                Bytes.concat(new byte[] {mark}, Arrays.copyOf(cell.bytes(), cell.length())),
                vector,
                index);
          }
        }
        return output.finish(count);
      }
    }
  }
}
