package io.floe.jdbc;

import java.util.List;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;

/** The part of Avatica's Meta that serves its remote protocol, which this driver does not speak. */
abstract class LocalMeta extends MetaImpl {
  LocalMeta(AvaticaConnection connection) {
    super(connection);
  }

  /** A statement frees its own resources. */
  @Override
  public void closeStatement(StatementHandle statement) {}

  @Override
  public StatementHandle prepare(ConnectionHandle connection, String sql, long mostRows) {
    throw new UnsupportedOperationException();
  }

  @Override
  @Deprecated
  public ExecuteResult prepareAndExecute(
      StatementHandle statement, String sql, long mostRows, PrepareCallback callback) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle statement,
      String sql,
      long mostRows,
      int firstRows,
      PrepareCallback callback) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle statement, List<String> sql) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ExecuteBatchResult executeBatch(
      StatementHandle statement, List<List<TypedValue>> parameters) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Frame fetch(StatementHandle statement, long offset, int mostRows) {
    throw new UnsupportedOperationException();
  }

  @Override
  @Deprecated
  public ExecuteResult execute(
      StatementHandle statement, List<TypedValue> parameters, long mostRows) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ExecuteResult execute(
      StatementHandle statement, List<TypedValue> parameters, int firstRows) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean syncResults(StatementHandle statement, QueryState state, long offset) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void commit(ConnectionHandle connection) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void rollback(ConnectionHandle connection) {
    throw new UnsupportedOperationException();
  }
}
