package io.floe.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintStream;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** Prints any query's rows in aligned columns, a page at a time, so that their number is free. */
public final class ResultTable {
  private static final int PAGE_ROWS = 1000;
  private static final int PAGE_CHARACTERS = 1 << 20;

  private ResultTable() {}

  public static void print(ResultSet rows, PrintStream out) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    String[] cells = new String[columns.getColumnCount()];
    for (int column = 0; column < cells.length; column++) {
      cells[column] = columns.getColumnLabel(column + 1);
    }
    TextTable table = new TextTable();
    table.add(cells);
    long characters = 0;
    for (long count = 1; rows.next(); count++) {
      for (int column = 0; column < cells.length; column++) {
        cells[column] = requireNonNullElse(rows.getString(column + 1), "NULL");
        characters += cells[column].length();
      }
      table.add(cells);
      if (count % PAGE_ROWS == 0 || characters >= PAGE_CHARACTERS) {
        flush(table, out);
        characters = 0;
      }
    }
    flush(table, out);
  }

  /** A full disk must not pass for a whole result, and after a closed pipe no row is wanted. */
  private static void flush(TextTable table, PrintStream out) throws SQLException {
    out.print(table.drain());
    if (out.checkError()) {
      throw new SQLException("Standard output is closed or full, so the result is incomplete.");
    }
  }
}
