package io.floe.source;

import io.floe.type.Column;
import io.floe.type.ColumnType;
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
    String sql,
    List<SourceColumn> columns,
    Optional<String> preparation,
    Optional<Integer> fetchSize) {

  /** For a catalog query, all of whose columns are text. */
  public static SourceQuery ofText(String sql, int columns) {
    return new SourceQuery(
        sql,
        Collections.nCopies(columns, bytes(FetchFormat.TEXT)),
        Optional.empty(),
        Optional.empty());
  }

  public List<FetchFormat> formats() {
    return columns.stream().map(column -> column.fetchSpec().format()).toList();
  }

  public SourceQuery after(String statement) {
    return new SourceQuery(sql, columns, Optional.of(statement), fetchSize);
  }

  /** Another spelling of it, all of whose columns are text or bytes. */
  public SourceQuery as(String other, List<FetchFormat> formats) {
    return new SourceQuery(
        other, formats.stream().map(SourceQuery::bytes).toList(), preparation, fetchSize);
  }

  private static SourceColumn bytes(FetchFormat format) {
    return new SourceColumn(
        new Column("", ColumnType.TEXT, true), FetchSpec.plain(format), PushdownSupport.NOTHING);
  }
}
