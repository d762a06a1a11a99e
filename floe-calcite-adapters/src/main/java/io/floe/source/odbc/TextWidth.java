package io.floe.source.odbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** How text passes through ODBC's calls, most of which come in both widths. */
enum TextWidth {
  NARROW(UTF_8, 1),
  WIDE(StandardCharsets.UTF_16LE, 2);

  /** Also ends the text for a driver that takes a character for four bytes. */
  private static final String TERMINATOR = "\0\0\0\0";

  private final Charset charset;
  private final int unit;

  TextWidth(Charset charset, int unit) {
    this.charset = charset;
    this.unit = unit;
  }

  <F> F choose(F narrow, F wide) {
    return this == WIDE ? wide : narrow;
  }

  byte[] encode(String text) {
    return (text + TERMINATOR).getBytes(charset);
  }

  byte @Nullable [] argument(@Nullable String name) {
    return name == null ? null : encode(name);
  }

  /** In the characters that a call counts. */
  short lengthOf(@Nullable String name) {
    return (short) (name == null ? 0 : name.getBytes(charset).length / unit);
  }

  /** What a call wrote, up to its terminator. */
  String decode(byte[] buffer) {
    String text = new String(buffer, charset);
    int end = text.indexOf('\0');
    return end < 0 ? text : text.substring(0, end);
  }

  /** Room for that many characters of either width, and a terminator. */
  static byte[] buffer(int characters) {
    return new byte[2 * characters + TERMINATOR.length()];
  }
}
