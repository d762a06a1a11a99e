package io.floe.sql.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import io.floe.batch.BatchRows;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.sql.local.expression.LocalValues;
import io.floe.sql.relation.QueryPlan;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** The rows of a scan, as generated code takes them. It closes itself at the end. */
final class ScanRows extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
  private final List<RelDataTypeField> fields;
  private final Cancellation cancellation;
  private final Cleanup stream = new Cleanup();
  private final BatchRows rows;

  ScanRows(QueryPlan scan, RelDataType rowType, Execution execution) {
    this.fields = rowType.getFieldList();
    this.cancellation = execution.cancellation();
    this.rows = stream.own(new BatchRows(scan.columns(), scan.open(execution), true));
  }

  @Override
  protected @Nullable Object @Nullable [] computeNext() {
    cancellation.check();
    if (!rows.hasNext()) {
      close();
      return endOfData();
    }
    @Nullable Object[] row = requireNonNull(rows.next());
    Arrays.setAll(row, column -> LocalValues.toLocal(row[column], fields.get(column).getType()));
    return row;
  }

  @Override
  public void close() {
    stream.close();
  }
}
