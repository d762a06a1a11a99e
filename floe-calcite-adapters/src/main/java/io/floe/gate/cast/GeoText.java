package io.floe.gate.cast;

import static java.util.Objects.requireNonNull;

import io.floe.type.Cell;
import io.floe.type.CellText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the text of a geometry into the JSON arrays of its coordinates. */
final class GeoText {
  private static final Pattern WKT =
      Pattern.compile("(?is)\\s*+([a-z]++)\\s*+(?:EMPTY|(\\(.*\\)))\\s*+");
  private static final Pattern WKT_POINT = Pattern.compile("([^\\s(),]++)\\s++([^\\s(),]++)");
  private static final Pattern COORDINATE = Pattern.compile("[^\\s(),\\[\\]]++");

  private GeoText() {}

  /**
   * Takes WKT, or coordinates in parentheses or brackets. What does not fit the type gives text
   * that fails as JSON.
   */
  static void toJson(Cell cell, String type) {
    String text = requireNonNull(CellText.of(cell));
    Matcher wkt = WKT.matcher(text);
    if (wkt.matches()) {
      // ClickHouse writes a Ring as a polygon.
      if (!wkt.group(1).equalsIgnoreCase(type.equals("Ring") ? "Polygon" : type)) {
        return;
      }
      String body =
          wkt.group(2) == null ? "" : wkt.group(2).substring(1, wkt.group(2).length() - 1);
      String members = WKT_POINT.matcher(body).replaceAll("($1,$2)");
      text =
          !body.isEmpty() && (type.equals("Point") || type.equals("Ring"))
              ? members
              : "(" + members + ")";
    }
    // As texts, since JSON has no .5 or +1.
    cell.setText(COORDINATE.matcher(text).replaceAll("\"$0\"").replace('(', '[').replace(')', ']'));
  }
}
