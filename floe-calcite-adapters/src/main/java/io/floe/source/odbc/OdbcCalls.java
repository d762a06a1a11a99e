package io.floe.source.odbc;

import io.floe.source.CatalogRows;
import io.floe.source.Described;
import java.util.List;
import java.util.function.Consumer;

/** What a catalog may ask of an ODBC source. */
interface OdbcCalls extends CatalogRows {
  /** The first columns of the result of one of ODBC's catalog functions. */
  List<List<String>> list(Consumer<OdbcStatement> function, int columns);

  /** A query's columns, without running it. */
  List<Described> describe(String query);
}
