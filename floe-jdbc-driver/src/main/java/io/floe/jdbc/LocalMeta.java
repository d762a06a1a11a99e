package io.floe.jdbc;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;

/**
 * A minimal implementation of the Meta interface that Avatica's classes require. Most of it serves
 * a remote protocol, which this driver does not speak.
 */
final class LocalMeta extends MetaImpl {
  private final AtomicInteger statements = new AtomicInteger();

  LocalMeta(AvaticaConnection connection) {
    super(connection);
  }

  /**
   * The inherited one may give two threads one id, and the connection would close only one
   * statement.
   */
  @Override
  public StatementHandle createStatement(ConnectionHandle connection) {
    return new StatementHandle(connection.id, statements.getAndIncrement(), null);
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
