package io.floe.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a parameter's stream or large object at once, so that a batch or a retry can use it again.
 */
final class StreamParameters {
  /** The length of a stream that is read to its end. */
  static final long ALL = Long.MAX_VALUE;

  private StreamParameters() {}

  static byte @Nullable [] bytes(@Nullable InputStream stream, long length) {
    if (stream == null) {
      return null;
    }
    try {
      byte[] bytes = stream.readNBytes(limit(length));
      checkLength(bytes.length, length);
      return bytes;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static @Nullable String text(@Nullable Reader reader, long length) {
    if (reader == null) {
      return null;
    }
    int limit = limit(length);
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[4096];
    try {
      for (int read = 0; read >= 0 && text.length() < limit; ) {
        read = reader.read(buffer, 0, Math.min(buffer.length, limit - text.length()));
        text.append(buffer, 0, Math.max(read, 0));
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    checkLength(text.length(), length);
    return text.toString();
  }

  static @Nullable String ascii(@Nullable InputStream stream, long length) {
    byte[] bytes = bytes(stream, length);
    try {
      return bytes == null ? null : US_ASCII.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new FloeException(
          ErrorCode.CANNOT_CONVERT,
          "The parameter's stream is not ASCII",
          "Use setCharacterStream");
    }
  }

  /** Reads a stream or a large object to its end. Any other value stays as it is. */
  static Object of(Object value) throws SQLException {
    if (value instanceof Blob blob) {
      return of(blob.getBinaryStream());
    }
    if (value instanceof Clob clob) {
      return of(clob.getCharacterStream());
    }
    return requireNonNull(
        value instanceof InputStream stream
            ? bytes(stream, ALL)
            : value instanceof Reader reader ? text(reader, ALL) : value);
  }

  private static int limit(long length) {
    return ArgumentChecks.notNegative(Ints.saturatedCast(length), "length of a stream");
  }

  private static void checkLength(int found, long length) {
    if (length != ALL && found != length) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE,
          "The parameter's stream ended after " + found + " of " + length,
          "Give its true length, or none");
    }
  }

  private static FloeException unreadable(IOException cause) {
    FloeException failure =
        new FloeException(
            ErrorCode.JDBC_MISUSE,
            "The parameter's stream could not be read",
            "See this exception's cause");
    failure.initCause(cause);
    return failure;
  }
}
