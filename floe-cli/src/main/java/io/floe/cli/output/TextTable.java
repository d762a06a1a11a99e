package io.floe.cli.output;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jline.utils.AttributedString;

/** Rows of cells, in aligned columns. */
final class TextTable {
  private final Set<Integer> rightAligned;
  private final List<List<String>> rows = new ArrayList<>();
  private final Map<Integer, Integer> widths = new HashMap<>();

  /** Takes the columns that hold numbers, counted from 0. */
  TextTable(Integer... rightAligned) {
    this.rightAligned = Set.of(rightAligned);
  }

  void add(String... cells) {
    rows.add(List.of(cells));
    for (int column = 0; column < cells.length; column++) {
      widths.merge(column, width(cells[column]), Math::max);
    }
  }

  String text() {
    return rows.stream().map(this::line).collect(joining());
  }

  /** The text of the rows so far, which are then forgotten. The columns keep their widths. */
  String drain() {
    String text = text();
    rows.clear();
    return text;
  }

  private String line(List<String> cells) {
    StringJoiner line = new StringJoiner("  ");
    for (int column = 0; column < cells.size(); column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(widths.getOrDefault(column, 0) - width(cell));
      line.add(rightAligned.contains(column) ? padding + cell : cell + padding);
    }
    return line.toString().stripTrailing() + "\n";
  }

  /** On a screen, where a Chinese character takes two places. */
  private static int width(String cell) {
    return new AttributedString(cell).columnLength();
  }
}
