package io.floe.clickhouse.publish;

import io.floe.batch.Batch;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.schema.NewTable;
import io.floe.clickhouse.staging.StagedRows;
import io.floe.clickhouse.staging.StagingTables;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.MergeOptions;
import io.floe.config.WriteMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A staging table for some of a load's columns, which ClickHouse only compares with the target. */
final class SideTable {
  private final StagedRows rows;
  private final BatchSettings settings;

  /** Its batches have the columns of those names, in that order. */
  SideTable(
      WriteRequest load, List<String> columns, StagingTables tables, Publication.Context context) {
    WriteRequest request =
        new WriteRequest(
            load.server(),
            NewTable.holding(load.target(), columns),
            columns.stream()
                .map(name -> load.columns().get(load.columnNames().indexOf(name)))
                .toList(),
            WriteMode.APPEND,
            List.of(),
            MergeOptions.DEFAULT,
            Map.of());
    this.rows = new StagedRows(request, tables, context.cancellation());
    this.settings = new BatchSettings(request, context);
  }

  StagedRows staged() {
    return rows;
  }

  void send(Batch batch) {
    rows.send(batch, settings.next(batch));
  }

  /** Its name, once it is known to hold all that was sent. Absent if nothing was. */
  Optional<TableName> finish() {
    if (rows.rows() == 0) {
      return Optional.empty();
    }
    rows.verify();
    return Optional.of(rows.table().name());
  }
}
