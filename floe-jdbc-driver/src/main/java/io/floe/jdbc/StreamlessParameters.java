package io.floe.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLXML;

/** The setters for streams, locators and other types that the driver has no column for. */
interface StreamlessParameters extends PreparedStatement {

  @Override
  @Deprecated
  default void setUnicodeStream(int index, InputStream value, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setAsciiStream(int index, InputStream value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setAsciiStream(int index, InputStream value, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setAsciiStream(int index, InputStream value, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setBinaryStream(int index, InputStream value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setBinaryStream(int index, InputStream value, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setBinaryStream(int index, InputStream value, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setCharacterStream(int index, Reader value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setCharacterStream(int index, Reader value, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setCharacterStream(int index, Reader value, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setNCharacterStream(int index, Reader value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setNCharacterStream(int index, Reader value, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setBlob(int index, InputStream value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setBlob(int index, InputStream value, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setClob(int index, Reader value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setClob(int index, Reader value, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setNClob(int index, Reader value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setNClob(int index, Reader value, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setRef(int index, Ref value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setBlob(int index, Blob value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setClob(int index, Clob value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setNClob(int index, NClob value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setArray(int index, Array value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setURL(int index, URL value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setRowId(int index, RowId value) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void setSQLXML(int index, SQLXML value) {
    throw new UnsupportedOperationException();
  }
}
