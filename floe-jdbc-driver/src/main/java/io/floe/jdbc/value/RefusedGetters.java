package io.floe.jdbc.value;

import io.floe.error.FloeException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.SQLXML;
import java.sql.Struct;
import org.apache.calcite.avatica.util.Cursor;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;

/** The result set getters that always throw, since no column has their type. */
interface RefusedGetters extends Cursor.Accessor {
  @Override
  default BigDecimal getBigDecimal(int scale) {
    throw FloeException.unsupported(
        "getBigDecimal with a scale", "Leave the scale out, and round with setScale");
  }

  @Override
  default InputStream getUnicodeStream() {
    throw new UnsupportedOperationException();
  }

  @Override
  default Ref getRef() {
    throw new UnsupportedOperationException();
  }

  @Override
  default Blob getBlob() {
    throw new UnsupportedOperationException();
  }

  @Override
  default Clob getClob() {
    throw new UnsupportedOperationException();
  }

  @Override
  default NClob getNClob() {
    throw new UnsupportedOperationException();
  }

  @Override
  default Array getArray() {
    throw new UnsupportedOperationException();
  }

  @Override
  default Struct getStruct() {
    throw new UnsupportedOperationException();
  }

  @Override
  default URL getURL() {
    throw new UnsupportedOperationException();
  }

  @Override
  default SQLXML getSQLXML() {
    throw new UnsupportedOperationException();
  }

  @Override
  default UByte getUByte() {
    throw new UnsupportedOperationException();
  }

  @Override
  default UShort getUShort() {
    throw new UnsupportedOperationException();
  }

  @Override
  default UInteger getUInt() {
    throw new UnsupportedOperationException();
  }

  @Override
  default ULong getULong() {
    throw new UnsupportedOperationException();
  }
}
