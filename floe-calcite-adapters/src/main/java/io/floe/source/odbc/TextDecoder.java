package io.floe.source.odbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.BufferView;
import io.floe.batch.ColumnAppender;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.FetchFormat;
import io.floe.type.Cell;
import io.floe.type.CellText;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.List;

/**
 * Turns a driver's text into a vector's UTF-8, through buffers that are reused. Bytes pass as they
 * are.
 */
public final class TextDecoder implements RowFetcher.Decoder {
  private final FetchFormat[] formats;
  private final boolean wideValues;
  private final Cell narrow = new Cell();
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  // Long values pass in pieces, so the heap never holds more than this.
  private final byte[] wide = new byte[16_384];
  private final CharBuffer view =
      ByteBuffer.wrap(wide).order(ByteOrder.nativeOrder()).asCharBuffer();
  private final CharBuffer chars = CharBuffer.allocate(view.capacity() + 1);
  private final ByteBuffer utf8 = ByteBuffer.allocate(3 * chars.capacity());

  /** Without wide values, text is asked for as narrow text, which must be UTF-8. */
  public TextDecoder(List<FetchFormat> formats, boolean wideValues) {
    this.formats = formats.toArray(FetchFormat[]::new);
    this.wideValues = wideValues;
  }

  /** The C type of each column. */
  public List<Short> types() {
    return Arrays.stream(formats)
        .map(Odbc::typeOf)
        .map(type -> type == Odbc.C_WCHAR && !wideValues ? Odbc.C_CHAR : (short) type)
        .toList();
  }

  @Override
  public void append(int column, BufferView buffer, long start, int length, ColumnAppender target) {
    FetchFormat format = formats[column];
    if (format == FetchFormat.LOCAL_NUMBER) {
      commaToPoint(buffer, start, length);
    }
    if (Odbc.typeOf(format) != Odbc.C_WCHAR) {
      target.append(buffer, start, length);
    } else if (!wideValues) {
      appendNarrow(buffer, start, length, target);
    } else if (!appendAscii(buffer, start, length, target)) {
      appendWide(buffer, start, length, target);
    }
  }

  /** A driver may write a number's point in the process's locale. None groups its digits. */
  private void commaToPoint(BufferView buffer, long start, int length) {
    int unit = wideValues ? Character.BYTES : 1;
    for (long at = start / unit; at < (start + length) / unit; at++) {
      if (buffer.get(at, unit) == ',') {
        buffer.set(at, unit, '.');
      }
    }
  }

  private void appendNarrow(BufferView buffer, long start, int length, ColumnAppender target) {
    buffer.copyTo(start, length, narrow, Cell.Form.TEXT);
    if (!CellText.isUtf8(narrow)) {
      throw new FloeException(
          ErrorCode.SOURCE_FAILED,
          "The ODBC driver has no wide text, and returned text that is not UTF-8",
          "Set the driver's character set to UTF-8, in the connection string or through the connection's environment");
    }
    target.append(narrow.bytes(), 0, length);
  }

  /**
   * Most values are short and in ASCII, and an encoder takes longer to start than to convert them.
   */
  private boolean appendAscii(BufferView buffer, long start, int length, ColumnAppender target) {
    if (length > wide.length) {
      return false;
    }
    buffer.copyTo(start, wide, 0, length);
    int count = length / 2;
    for (int at = 0; at < count; at++) {
      if (wide[2 * at] < 0 || wide[2 * at + 1] != 0) {
        return false;
      }
      wide[at] = wide[2 * at];
    }
    target.append(wide, 0, count);
    return true;
  }

  private void appendWide(BufferView source, long start, int length, ColumnAppender target) {
    encoder.reset();
    chars.clear();
    for (int done = 0; done < length; ) {
      int piece = Math.min(length - done, wide.length);
      source.copyTo(start + done, wide, 0, piece);
      done += piece;
      view.get(0, chars.array(), chars.position(), piece / 2);
      chars.limit(chars.position() + piece / 2).position(0);
      if (encoder.encode(chars, utf8.clear(), done == length).isError()) {
        throw new FloeException(
            ErrorCode.SOURCE_FAILED,
            "The ODBC driver returned text that is not valid UTF-16",
            "Check the database's encoding");
      }
      target.append(utf8.array(), 0, utf8.position());
      // Half of a surrogate pair may be left for the next piece.
      chars.compact();
    }
  }
}
