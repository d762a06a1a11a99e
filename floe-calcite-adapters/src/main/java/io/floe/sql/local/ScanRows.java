package io.floe.sql.local;

import com.google.common.collect.AbstractIterator;
import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.sql.catalog.Scan;
import java.util.Collections;
import java.util.Iterator;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The rows of a scan, a batch at a time. It closes itself at the end. */
final class ScanRows extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
  private final Scan scan;
  private final Cleanup stream = new Cleanup();
  private final Cleanup current = new Cleanup();
  private final BatchStream batches;
  private final Cancellation cancellation;
  private Iterator<@Nullable Object[]> rows = Collections.emptyIterator();

  ScanRows(Scan scan, Execution execution) {
    this.scan = scan;
    this.cancellation = execution.cancellation();
    this.batches = stream.own(scan.relation().open(execution));
    stream.own(current);
  }

  @Override
  protected @Nullable Object @Nullable [] computeNext() {
    cancellation.check();
    while (!rows.hasNext()) {
      current.close();
      Batch batch = batches.next();
      if (batch == null) {
        close();
        return endOfData();
      }
      int width = scan.getRowType().getFieldCount();
      rows = LocalScan.rowsOf(current.own(batch), scan, ImmutableBitSet.range(width), width);
    }
    return rows.next();
  }

  @Override
  public void close() {
    stream.close();
  }
}
