package io.floe.source;

import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A SELECT in a source's own dialect, and how to fetch each of its columns.
 *
 * @param preparation a statement to run first, on a connection that is not used again
 * @param fetchSize in place of the connection's
 */
public record SourceQuery(
    String sql, List<Wire> wires, Optional<String> preparation, Optional<Integer> fetchSize) {
  /** For a catalog query, all of whose columns are text. */
  public static SourceQuery ofText(String sql, int columns) {
    return new SourceQuery(
        sql, Collections.nCopies(columns, Wire.TEXT), Optional.empty(), Optional.empty());
  }

  public SourceQuery after(String statement) {
    return new SourceQuery(sql, wires, Optional.of(statement), fetchSize);
  }
}
