package io.floe.cli;

import com.google.common.xml.XmlEscapers;
import java.nio.file.Path;
import java.util.List;

/** Draws what {@code bin/floe demo} printed as a terminal, in SVG. */
final class TerminalSvg {
  static final Path FILE = Path.of("../docs/demo.svg");

  private static final int LINE_HEIGHT = 17;
  private static final int MARGIN = 18;

  /** Of a character in 13 pixels, in the widest of the fonts. */
  private static final double CHARACTER_WIDTH = 7.83;

  private TerminalSvg() {}

  static String of(String transcript) {
    List<String> lines = ("$ bin/floe demo\n\n" + transcript).lines().toList();
    long width =
        Math.round(lines.stream().mapToInt(String::length).max().orElseThrow() * CHARACTER_WIDTH)
            + 2 * MARGIN;
    StringBuilder texts = new StringBuilder();
    int baseline = MARGIN;
    boolean inWarning = false;
    for (String line : lines) {
      baseline += line.isEmpty() ? LINE_HEIGHT / 2 : LINE_HEIGHT;
      inWarning = line.startsWith("    Warning:") || (inWarning && !line.isEmpty());
      if (!line.isEmpty()) {
        texts.append(
            "<text x=\"%s\" y=\"%s\" fill=\"%s\" xml:space=\"preserve\">%s</text>\n"
                .formatted(
                    MARGIN,
                    baseline,
                    inWarning ? "#e3b341" : colour(line),
                    XmlEscapers.xmlContentEscaper().escape(line)));
      }
    }
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" role="img"
         font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13">
        <title>The output of bin/floe demo</title>
        <rect width="%1$s" height="%2$s" rx="8" fill="#161b22"/>
        %3$s</svg>
        """
        .formatted(width, baseline + MARGIN, texts);
  }

  private static String colour(String line) {
    if (line.startsWith("$ ")) {
      return "#7ee787";
    }
    if (line.startsWith("--")) {
      return "#8b949e";
    }
    return line.startsWith("    ") ? "#e6edf3" : "#79c0ff";
  }
}
