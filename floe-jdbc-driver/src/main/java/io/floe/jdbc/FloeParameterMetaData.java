package io.floe.jdbc;

import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;

/**
 * The metadata of a prepared statement's parameters. A parameter has no type of its own: it takes
 * that of the value which it is given.
 */
record FloeParameterMetaData(int count) implements ParameterMetaData {
  @Override
  public int getParameterCount() {
    return count;
  }

  @Override
  public int isNullable(int index) {
    return of(index, parameterNullableUnknown);
  }

  @Override
  public boolean isSigned(int index) {
    return of(index, true);
  }

  @Override
  public int getPrecision(int index) {
    return of(index, 0);
  }

  @Override
  public int getScale(int index) {
    return of(index, 0);
  }

  @Override
  public int getParameterType(int index) {
    return of(index, Types.OTHER);
  }

  @Override
  public String getParameterTypeName(int index) {
    return of(index, "ANY");
  }

  @Override
  public String getParameterClassName(int index) {
    return of(index, Object.class.getName());
  }

  @Override
  public int getParameterMode(int index) {
    return of(index, parameterModeIn);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlExceptionProxy.unwrap(this, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  private <T> T of(int index, T answer) {
    ArgumentChecks.checkParameter(index, count);
    return answer;
  }
}
