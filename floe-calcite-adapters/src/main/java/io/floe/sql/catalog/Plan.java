package io.floe.sql.catalog;

import io.floe.batch.BatchStream;
import io.floe.batch.Column;
import io.floe.batch.Execution;
import java.util.List;

/** A query that is ready to run. */
public interface Plan {
  List<Column> columns();

  BatchStream open(Execution execution);
}
