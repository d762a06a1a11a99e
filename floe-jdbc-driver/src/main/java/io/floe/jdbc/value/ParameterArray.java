package io.floe.jdbc.value;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.sql.Array;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;

/**
 * What {@code Connection.createArrayOf} gives: elements to set as a parameter, each with a type of
 * its own.
 */
public final class ParameterArray implements Array {
  private final String typeName;
  private final Object[] elements;

  public ParameterArray(String typeName, Object[] elements) {
    this.typeName = typeName;
    this.elements = elements.clone();
  }

  @Override
  public String getBaseTypeName() {
    return typeName;
  }

  @Override
  public int getBaseType() {
    return Enums.getIfPresent(JDBCType.class, Ascii.toUpperCase(typeName))
        .or(JDBCType.OTHER)
        .getVendorTypeNumber();
  }

  @Override
  public Object getArray() {
    return elements.clone();
  }

  @Override
  public Object getArray(Map<String, Class<?>> types) {
    return getArray();
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    if (index < 1 || index > elements.length + 1L || count < 0) {
      throw new FloeException(
              ErrorCode.JDBC_MISUSE, "The array has no such elements", "Count from 1")
          .toSqlException();
    }
    return Arrays.copyOfRange(
        elements, (int) index - 1, (int) Math.min(elements.length, index - 1 + count));
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> types) throws SQLException {
    return getArray(index, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    throw FloeException.unsupported("An array as a result set", "Use getArray").toSqlException();
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> types)
      throws SQLException {
    return getResultSet();
  }

  @Override
  public void free() {}
}
