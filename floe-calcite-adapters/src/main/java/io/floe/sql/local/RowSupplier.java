package io.floe.sql.local;

import org.apache.calcite.linq4j.Enumerable;
import org.jspecify.annotations.Nullable;

/** Where generated code gets the rows of a table. It is public because that code names it. */
public interface RowSupplier {
  Enumerable<@Nullable Object> rows();
}
