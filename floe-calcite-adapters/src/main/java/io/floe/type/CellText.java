package io.floe.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Prints values. The text of a value reads back as the same value. */
public final class CellText {
  private CellText() {}

  /** Bytes that are not text are shown in hex, after {@code \x}. */
  public static @Nullable String of(Cell cell) {
    return switch (cell.form()) {
      case NULL -> null;
      case BOOLEAN -> String.valueOf(cell.number() != 0);
      case EXACT, WIDE -> cell.decimal().toPlainString();
      case FLOAT32, FLOAT64 -> NumberText.shortest(cell);
      case TEXT, BINARY ->
          isUtf8(cell) ? new String(cell.bytes(), 0, cell.length(), UTF_8) : hex(cell);
      case DATE -> LocalDate.ofEpochDay(cell.number()).toString();
      case TIMESTAMP -> of(cell.timestamp());
      case TIME -> ofTime(cell.number());
    };
  }

  /** Such as {@code 2024-01-31 10:00:00.5}. */
  public static String of(LocalDateTime timestamp) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(timestamp).replace('T', ' ');
  }

  /** Such as {@code 10:00:00.5} or {@code -100:00:00}. */
  public static String ofTime(long nanos) {
    Duration time = Duration.ofNanos(Math.abs(nanos));
    String rest =
        DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(time)).substring(2);
    return (nanos < 0 ? "-" : "") + Strings.padStart(String.valueOf(time.toHours()), 2, '0') + rest;
  }

  public static boolean isUtf8(Cell cell) {
    return Utf8.isWellFormed(cell.bytes(), 0, cell.length());
  }

  /** Whether it is ASCII white space. */
  public static boolean isBlank(byte character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }

  private static String hex(Cell cell) {
    return "\\x" + HexFormat.of().formatHex(cell.bytes(), 0, cell.length());
  }

  /** A Java value's text as UTF-8. Bytes stay as they are. */
  public static byte[] toBytes(Object value) {
    if (value instanceof byte[] binary) {
      return binary;
    }
    if (value instanceof LocalDateTime timestamp) {
      return of(timestamp).getBytes(UTF_8);
    }
    String text = value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    try {
      // String.getBytes would turn half of a surrogate pair into a question mark.
      int unused = Utf8.encodedLength(text);
    } catch (IllegalArgumentException e) {
      throw new FloeException(
          ErrorCode.EXPRESSION_FAILED,
          "A text value holds half of a character, such as an emoji that was cut in two",
          "Do not cut text inside a character");
    }
    return text.getBytes(UTF_8);
  }
}
