package io.floe.source.odbc;

import io.floe.source.FetchFormat;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that an ODBC driver answers with rows. It is plain data, since the driver may be in
 * another process.
 */
public sealed interface OdbcRequest extends Serializable {
  List<FetchFormat> formats();

  /**
   * A SELECT.
   *
   * @param preparation a statement to run first, on a connection that is not used again
   * @param fetchSize the most rows of a batch
   */
  record Query(String sql, List<FetchFormat> formats, @Nullable String preparation, int fetchSize)
      implements OdbcRequest {}

  /** The first columns of a catalog function's result. */
  record Listing(
      CatalogFunction function,
      @Nullable String catalog,
      @Nullable String schema,
      String table,
      int columns)
      implements OdbcRequest {
    @Override
    public List<FetchFormat> formats() {
      return Collections.nCopies(columns, FetchFormat.TEXT);
    }
  }

  /** One of ODBC's catalog functions. */
  enum CatalogFunction {
    TABLES,
    COLUMNS,
    PRIMARY_KEYS,
    STATISTICS
  }
}
