package io.floe.source;

import io.floe.batch.VectorEncoding;
import java.util.List;

/** The form in which a driver is asked for a value. */
public enum FetchFormat {
  LONG(VectorEncoding.LONG),
  DOUBLE(VectorEncoding.DOUBLE),
  /** A date, timestamp or decimal in the database's own binary form. */
  NATIVE(VectorEncoding.LONG),
  /** Text that is known to be ASCII, such as a number or a date. */
  ASCII(VectorEncoding.BYTES),
  /** A number as text, whose point may be the comma of the process's locale. */
  LOCAL_NUMBER(VectorEncoding.BYTES),
  /** Text from a driver that is known to give UTF-8. */
  UTF8(VectorEncoding.BYTES),
  TEXT(VectorEncoding.BYTES),
  BINARY(VectorEncoding.BYTES),
  /** Bytes whose first says whether the database could convert the text in the others to UTF-8. */
  MARKED(VectorEncoding.MARKED);

  private final VectorEncoding encoding;

  FetchFormat(VectorEncoding encoding) {
    this.encoding = encoding;
  }

  public boolean isBinary() {
    return this == BINARY || this == MARKED;
  }

  public static List<VectorEncoding> encodings(List<FetchFormat> formats) {
    return formats.stream().map(format -> format.encoding).toList();
  }
}
