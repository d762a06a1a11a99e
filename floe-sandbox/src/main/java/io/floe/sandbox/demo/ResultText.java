package io.floe.sandbox.demo;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Prints a small result in aligned columns, or a wide one with a line for each column. */
final class ResultText {
  private static final int MOST_COLUMNS = 10;

  private ResultText() {}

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
    if (width > MOST_COLUMNS) {
      return rows.stream()
          .skip(1)
          .map(row -> aligned(Streams.zip(header.stream(), row.stream(), List::of).toList()))
          .collect(joining("\n\n"));
    }
    rows.add(1, Arrays.stream(sizes(rows)).mapToObj("-"::repeat).toList());
    return aligned(rows);
  }

  private static String aligned(List<List<String>> rows) {
    int[] sizes = sizes(rows);
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, sizes.length)
                    .mapToObj(column -> Strings.padEnd(row.get(column), sizes[column], ' '))
                    .collect(joining("  "))
                    .stripTrailing())
        .collect(joining("\n"));
  }

  private static int[] sizes(List<List<String>> rows) {
    return IntStream.range(0, rows.isEmpty() ? 0 : rows.get(0).size())
        .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
        .toArray();
  }
}
