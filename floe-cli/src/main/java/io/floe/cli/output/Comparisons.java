package io.floe.cli.output;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rows of {@code CALL floe.verify}. */
public record Comparisons(List<Row> rows) {
  private static final List<String> COUNTS =
      List.of("source_rows", "rejected", "missing", "extra", "different");

  /** The counts are in the order of the procedure's columns. */
  record Row(String entity, boolean ok, List<Long> counts) {}

  public static Comparisons read(ResultSet result) throws SQLException {
    List<Row> rows = new ArrayList<>();
    while (result.next()) {
      List<Long> counts = new ArrayList<>();
      for (String column : COUNTS) {
        counts.add(result.getLong(column));
      }
      rows.add(new Row(result.getString("entity"), result.getBoolean("ok"), List.copyOf(counts)));
    }
    return new Comparisons(List.copyOf(rows));
  }

  public long differing() {
    return rows.stream().filter(row -> !row.ok).count();
  }

  public String text() {
    TextTable table = new TextTable(2, 3, 4, 5, 6);
    table.add("entity", "result", "source rows", "rejected", "missing", "extra", "different");
    for (Row row : rows) {
      table.add(
          Stream.concat(
                  Stream.of(row.entity, row.ok ? "ok" : "DIFFERS"),
                  row.counts.stream().map(NumberFormats::count))
              .toArray(String[]::new));
    }
    return table.text()
        + "\n"
        + (differing() == 0
            ? "Every target agrees with its source.\n"
            : "Targets that differ from their sources: "
                + differing()
                + " of "
                + rows.size()
                + ".\n");
  }
}
