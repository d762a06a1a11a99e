package io.floe.type;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * Parses and prints numbers and booleans. Each parser reads a cell's bytes, and changes the cell
 * only if it returns true. No locale applies, and none of Java's own spellings, such as {@code 1f}.
 */
public final class NumberText {
  /** Longer digits would cost quadratic time, and no column could hold them. */
  private static final int MOST_DIGITS = 10_000;

  private static final int LONG_DIGITS = 18;
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d{1,4})?");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");
  private static final Pattern NAN = Pattern.compile("(?i)[+-]?nan");

  private NumberText() {}

  /** Accepts only an optional sign and ASCII digits. */
  public static boolean parseInteger(Cell cell) {
    byte[] text = cell.bytes();
    for (int i = signLength(cell); i < cell.length(); i++) {
      if (text[i] < '0' || text[i] > '9') {
        return false;
      }
    }
    return parseDecimal(cell);
  }

  /** Also accepts {@code .5}, {@code 5.} and {@code 1e3}; every digit is kept. */
  public static boolean parseDecimal(Cell cell) {
    byte[] text = cell.bytes();
    long unscaled = 0;
    int digits = 0;
    int point = -1;
    for (int i = signLength(cell); i < cell.length(); i++) {
      int digit = text[i] - '0';
      if (digit >= 0 && digit <= 9 && digits < LONG_DIGITS) {
        unscaled = unscaled * 10 + digit;
        digits++;
      } else if (text[i] == '.' && point < 0) {
        point = digits;
      } else {
        return parseLongDecimal(cell);
      }
    }
    if (digits > 0) {
      cell.setExact(text[0] == '-' ? -unscaled : unscaled, point < 0 ? 0 : digits - point);
    }
    return digits > 0;
  }

  /** The nearest double, for text that a source printed from one. */
  public static boolean parseFloat(Cell cell) {
    if (parseSpecialFloat(cell)) {
      return true;
    }
    if (!parseDecimal(cell)) {
      return false;
    }
    cell.setFloat64(nearestDouble(cell));
    return true;
  }

  /** Parses what a float can hold and a decimal cannot: NaN, the infinities and negative zero. */
  public static boolean parseSpecialFloat(Cell cell) {
    int sign = signLength(cell);
    if (cell.length() == sign || cell.length() > 32) {
      return false;
    }
    boolean negative = cell.bytes()[0] == '-';
    int first = cell.bytes()[sign];
    if (first <= '9' && !(negative && first <= '0')) {
      return false;
    }
    String text = ascii(cell);
    if (INFINITY.matcher(text).matches()) {
      cell.setFloat64(negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    } else if (NAN.matcher(text).matches()) {
      cell.setFloat64(Double.NaN);
    } else if (DECIMAL.matcher(text).matches() && new BigDecimal(text).signum() == 0) {
      cell.setFloat64(-0.0);
    } else {
      return false;
    }
    return true;
  }

  /** {@code true}, {@code false}, {@code 1} or {@code 0}, in any case and with blanks around. */
  public static boolean parseBoolean(Cell cell) {
    if (cell.length() == 1 && (cell.bytes()[0] == '0' || cell.bytes()[0] == '1')) {
      cell.setBoolean(cell.bytes()[0] == '1');
      return true;
    }
    String word = ascii(cell).strip();
    boolean isTrue = word.equals("1") || word.equalsIgnoreCase("true");
    if (isTrue || word.equals("0") || word.equalsIgnoreCase("false")) {
      cell.setBoolean(isTrue);
      return true;
    }
    return false;
  }

  /** Correctly rounded, for a cell that holds an integer or a decimal. */
  public static double nearestDouble(Cell cell) {
    // Both operands are exact doubles, so the division rounds only once.
    boolean exactOperands =
        cell.form() == Cell.Form.EXACT && cell.number() >> 53 == cell.number() >> 63;
    return exactOperands
        ? cell.number() / (double) Cell.tenTo(cell.scale())
        : cell.decimal().doubleValue();
  }

  /** The fewest digits that read back as the same float, which Java 17's toString can miss. */
  public static String shortest(Cell cell) {
    return cell.form() == Cell.Form.FLOAT32
        ? plain(NumberOutput.toString((float) cell.real(), true), cell.real())
        : shortest(cell.real());
  }

  public static String shortest(double value) {
    return plain(NumberOutput.toString(value, true), value);
  }

  /** Whether a double's shortest text has exactly that value. */
  public static boolean printsAs(double value, BigDecimal digits) {
    return Double.isFinite(value) && new BigDecimal(shortest(value)).compareTo(digits) == 0;
  }

  /** Java writes an exponent from 1e7, and databases from 1e15. */
  private static String plain(String text, double value) {
    if (Math.abs(value) < 1e7 || !(Math.abs(value) < 1e15)) {
      return text;
    }
    BigDecimal digits = new BigDecimal(text);
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }

  private static boolean parseLongDecimal(Cell cell) {
    if (cell.length() > MOST_DIGITS) {
      return false;
    }
    String text = ascii(cell);
    if (!DECIMAL.matcher(text).matches()) {
      return false;
    }
    cell.setDecimal(new BigDecimal(text));
    return true;
  }

  private static int signLength(Cell cell) {
    return cell.length() > 0 && (cell.bytes()[0] == '-' || cell.bytes()[0] == '+') ? 1 : 0;
  }

  private static String ascii(Cell cell) {
    return new String(cell.bytes(), 0, cell.length(), US_ASCII);
  }
}
