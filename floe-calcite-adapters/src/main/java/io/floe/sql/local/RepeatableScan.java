package io.floe.sql.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.sql.relation.QueryPlan;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * A scan that may be opened again, for each outer row of a subquery or each round of a recursion.
 * If its rows are few, it then keeps them.
 */
final class RepeatableScan implements AutoCloseable {
  private final QueryPlan scan;
  private final RelDataType rowType;
  private final Execution execution;
  private final Cleanup open = new Cleanup();
  private int openings;
  private @Nullable List<@Nullable Object[]> kept;

  RepeatableScan(QueryPlan scan, RelDataType rowType, Execution execution) {
    this.rowType = rowType;
    this.scan = scan;
    this.execution = execution;
  }

  Iterator<@Nullable Object[]> rows() {
    execution.cancellation().check();
    if (kept != null) {
      return kept.iterator();
    }
    open.close();
    ScanRows rows = open.own(new ScanRows(scan, rowType, execution));
    if (++openings != 2) {
      return rows;
    }
    List<@Nullable Object[]> first = new ArrayList<>();
    long bytes = 0;
    while (bytes < execution.batchBytes() && rows.hasNext()) {
      @Nullable Object[] row = requireNonNull(rows.next());
      first.add(row);
      bytes += MemoryMeter.sizeOfRow(row);
    }
    if (!rows.hasNext()) {
      execution.chargeHeap(bytes);
      kept = first;
    }
    return Iterators.concat(first.iterator(), rows);
  }

  @Override
  public void close() {
    open.close();
  }
}
