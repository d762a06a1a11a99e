package io.floe.source.odbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.BufferView;
import io.floe.batch.ColumnAppender;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;

/** Turns a driver's UTF-16 into a vector's UTF-8, through buffers that are reused. */
final class WideText {
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  // Long values pass in pieces, so the heap never holds more than this.
  private final byte[] wide = new byte[16_384];
  private final CharBuffer view =
      ByteBuffer.wrap(wide).order(ByteOrder.nativeOrder()).asCharBuffer();
  private final CharBuffer chars = CharBuffer.allocate(view.capacity() + 1);
  private final ByteBuffer utf8 = ByteBuffer.allocate(3 * chars.capacity());

  void append(BufferView source, long start, int length, ColumnAppender target) {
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
