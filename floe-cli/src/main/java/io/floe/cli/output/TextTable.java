package io.floe.cli.output;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;

/** Rows of cells, in aligned columns. */
final class TextTable {
  private final Set<Integer> rightAligned;
  private final List<List<String>> rows = new ArrayList<>();

  /** Takes the columns that hold numbers, counted from 0. */
  TextTable(Integer... rightAligned) {
    this.rightAligned = Set.of(rightAligned);
  }

  void add(String... cells) {
    rows.add(List.of(cells));
  }

  String text() {
    int[] widths =
        IntStream.range(0, rows.stream().mapToInt(List::size).max().orElse(0))
            .map(this::widthOf)
            .toArray();
    return rows.stream().map(cells -> line(cells, widths)).collect(joining());
  }

  private String line(List<String> cells, int[] widths) {
    StringJoiner line = new StringJoiner("  ");
    for (int column = 0; column < cells.size(); column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(widths[column] - width(cell));
      line.add(rightAligned.contains(column) ? padding + cell : cell + padding);
    }
    return line.toString().stripTrailing() + "\n";
  }

  private int widthOf(int column) {
    return rows.stream().mapToInt(cells -> width(cells.get(column))).max().orElse(0);
  }

  /** On a screen, where a Chinese character takes two places. */
  private static int width(String cell) {
    return new AttributedString(cell).columnLength();
  }
}
