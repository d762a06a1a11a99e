package io.floe.sandbox.demo;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Prints a small result in aligned columns. */
final class TextTable {
  private TextTable() {}

  static String of(ResultSet results) throws SQLException {
    int width = results.getMetaData().getColumnCount();
    List<String> header = new ArrayList<>();
    for (int column = 1; column <= width; column++) {
      header.add(results.getMetaData().getColumnLabel(column));
    }
    List<List<String>> rows = new ArrayList<>(List.of(header));
    while (results.next()) {
      List<String> row = new ArrayList<>();
      for (int column = 1; column <= width; column++) {
        row.add(requireNonNullElse(results.getString(column), "NULL"));
      }
      rows.add(row);
    }
    int[] sizes =
        IntStream.range(0, width)
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    rows.add(1, Arrays.stream(sizes).mapToObj("-"::repeat).toList());
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, width)
                    .mapToObj(column -> Strings.padEnd(row.get(column), sizes[column], ' '))
                    .collect(joining("  "))
                    .stripTrailing())
        .collect(joining("\n"));
  }
}
