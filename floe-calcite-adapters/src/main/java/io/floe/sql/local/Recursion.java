package io.floe.sql.local;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.local.expression.LocalCalls;
import io.floe.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Runs a WITH RECURSIVE query. Each round reads the rows that the one before it gave, and its rows
 * are streamed.
 */
final class Recursion {
  private final RepeatUnion union;
  private final LocalCalls calls;
  private final Execution execution;
  private final RelDataType seed;
  private List<@Nullable Object[]> previous = List.of();

  Recursion(RepeatUnion union, LocalCalls calls, Execution execution) {
    this.union = union;
    this.calls = calls;
    this.execution = execution;
    this.seed = union.getSeedRel().getRowType();
  }

  /** A scan of the previous round's rows, for where the query refers to itself. */
  RelNode previousRound(RelDataType row) {
    return new LocalScan(
        union.getCluster(),
        calls.carried(row),
        () -> Iterators.transform(previous.iterator(), values -> checkNulls(values, row)));
  }

  /** Calcite takes the types from the first SELECT alone, and would not look for such a NULL. */
  private static @Nullable Object[] checkNulls(@Nullable Object[] values, RelDataType row) {
    for (RelDataTypeField field : row.getFieldList()) {
      if (!field.getType().isNullable() && values[field.getIndex()] == null) {
        throw misfit("a NULL where its first SELECT has none", "Use COALESCE in the second SELECT");
      }
    }
    return values;
  }

  /** Takes both SELECTs, already converted. */
  RelNode convert(RelNode first, RelNode further) {
    CompiledProgram start = program(first, seed);
    CompiledProgram step = program(further, union.getIterativeRel().getRowType());
    return new LocalScan(
        union.getCluster(),
        calls.carried(union.getRowType()),
        () ->
            new AbstractIterator<>() {
              private final Set<List<@Nullable Object>> seen = new HashSet<>();
              private List<@Nullable Object[]> current = new ArrayList<>();
              private Iterator<@Nullable Object[]> round = start.run();

              @Override
              protected @Nullable Object @Nullable [] computeNext() {
                while (round.hasNext() || !current.isEmpty()) {
                  execution.cancellation().check();
                  if (!round.hasNext()) {
                    previous = current;
                    current = new ArrayList<>();
                    round = step.run();
                    continue;
                  }
                  @Nullable Object[] row = round.next();
                  if (union.all || seen.add(Arrays.asList(row))) {
                    if (!union.all) {
                      execution.chargeHeap(MemoryMeter.sizeOfRow(row));
                    }
                    current.add(row);
                    return row;
                  }
                }
                return endOfData();
              }
            });
  }

  /**
   * Compiles one SELECT. Its column types must be those of the first SELECT, apart from text
   * lengths and digits before the point.
   */
  private CompiledProgram program(RelNode rows, RelDataType written) {
    List<RexNode> columns = Operators.columnsOf(rows);
    for (RelDataTypeField field : seed.getFieldList()) {
      RelDataType wanted = field.getType();
      RelDataType given = written.getFieldList().get(field.getIndex()).getType();
      boolean alike =
          SqlTypeUtil.isCharacter(wanted)
              ? SqlTypeUtil.isCharacter(given)
              : given.getSqlTypeName() == wanted.getSqlTypeName()
                  && (!SqlTypeUtil.isDecimal(given)
                      || given.getScale() <= wanted.getScale()
                      || SqlTypes.isAnyDecimal(wanted));
      if (!alike) {
        throw misfit(
            "the type %s in its column %s, and its first SELECT %s"
                .formatted(given, field.getIndex() + 1, wanted),
            "CAST both to one type");
      }
      if (!union.all) {
        columns.set(field.getIndex(), calls.canonical(columns.get(field.getIndex())));
      }
    }
    return new CompiledProgram(
        MemoryMeter.ofAllRows(Operators.calc(rows, columns, null), execution));
  }

  private static FloeException misfit(String problem, String remedy) {
    return new FloeException(
        ErrorCode.INVALID_STATEMENT,
        "The second SELECT of a recursive query gives " + problem,
        remedy);
  }
}
