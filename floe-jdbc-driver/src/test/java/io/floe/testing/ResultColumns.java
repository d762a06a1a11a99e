package io.floe.testing;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Reads chosen columns of a result, such as a metadata call's, and closes it. */
public final class ResultColumns {
  private ResultColumns() {}

  /** Each row as its strings, with "|" between them. */
  public static List<String> read(ResultSet results, String... names) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (results) {
      while (results.next()) {
        StringJoiner row = new StringJoiner("|");
        for (String name : names) {
          row.add(results.getString(name));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  /** Each column's label, type, precision, scale and whether it may be NULL. */
  public static List<String> shape(ResultSetMetaData columns) throws SQLException {
    List<String> shape = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      shape.add(
          columns.getColumnLabel(i)
              + "|"
              + columns.getColumnTypeName(i)
              + "|"
              + columns.getPrecision(i)
              + "|"
              + columns.getScale(i)
              + "|"
              + columns.isNullable(i));
    }
    return shape;
  }
}
