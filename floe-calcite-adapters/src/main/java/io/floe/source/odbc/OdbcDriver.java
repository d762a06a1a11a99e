package io.floe.source.odbc;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.driver.DriverMetadata;
import java.util.List;

/**
 * One connection block's ODBC driver, in this process or in another. Several threads may use it.
 */
public interface OdbcDriver extends AutoCloseable {
  /** Logs in afresh. */
  DriverInfo identify(Execution execution);

  BatchStream read(OdbcRequest request, Execution execution);

  /** As {@link DriverMetadata#describe}. */
  List<DescribedColumn> describe(String query, Execution execution);

  /** Closes its idle connection. */
  void closeIdle();

  @Override
  void close();
}
