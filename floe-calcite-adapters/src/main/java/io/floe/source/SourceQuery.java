package io.floe.source;

import java.util.Collections;
import java.util.List;

/** A SELECT in a source's own dialect, and how to fetch each of its columns. */
public record SourceQuery(String sql, List<Wire> wires) {
  /** For a catalog query, all of whose columns are text. */
  public static SourceQuery ofText(String sql, int columns) {
    return new SourceQuery(sql, Collections.nCopies(columns, Wire.TEXT));
  }
}
