package io.floe.jdbc;

import io.floe.batch.Cleanup;
import io.floe.config.FloeUrl;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.Session;
import io.floe.sql.parse.CommandParser;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.jspecify.annotations.Nullable;

/** A session, as a JDBC connection. Every statement commits by itself. */
final class FloeConnection extends AvaticaConnection implements Guard.Owner {
  private final Warnings warnings = new Warnings();
  private final Guard guard = new Guard(this);
  private final Session session;
  private volatile long committedPublications;

  FloeConnection(AvaticaDriver driver, FloeUrl url) {
    // Avatica is given neither the URL's parameters nor the properties, which may hold secrets.
    super(driver, driver.factory(), url.toString(), new Properties());
    this.session = new Session(url, warnings);
    properties.putAll(
        Map.of(
            InternalProperty.CASE_SENSITIVE, false,
            InternalProperty.UNQUOTED_CASING, Casing.UNCHANGED,
            InternalProperty.QUOTED_CASING, Casing.UNCHANGED,
            InternalProperty.QUOTING, Quoting.DOUBLE_QUOTE));
  }

  Session session() {
    return session;
  }

  void warn(SQLWarning warning) {
    warnings.accept(warning);
  }

  @Override
  public Guard guard() {
    return guard;
  }

  @Override
  public AvaticaStatement createStatement(int type, int concurrency, int holdability)
      throws SQLException {
    checkCursor(type, concurrency);
    return new FloeStatement(this);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkCursor(type, concurrency);
    return new FloePreparedStatement(this, CommandParser.parse(sql));
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return new FloeMetaData(this);
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    if (autoCommit != getAutoCommit()) {
      commit();
      if (!autoCommit) {
        warn(
            ErrorCode.NO_TRANSACTIONS.warning(
                "Every statement commits by itself, and a load that was published cannot be rolled back."));
      }
    }
    super.setAutoCommit(autoCommit);
  }

  @Override
  public void commit() throws SQLException {
    checkOpen();
    committedPublications = session.publications();
  }

  @Override
  public void rollback() throws SQLException {
    long before = committedPublications;
    // Said once, so that a pool's own rollback of this connection does not fail for ever.
    commit();
    if (committedPublications > before) {
      throw new FloeException(
          ErrorCode.CANNOT_ROLL_BACK,
          "A load was published since the last commit, and its rows stay in the target",
          "Find it in floe.runs, and delete its rows in ClickHouse if they must go");
    }
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();
    if (level != TRANSACTION_NONE) {
      throw FloeException.unsupported(
          "A transaction isolation level", "Every statement commits by itself");
    }
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    checkOpen();
    if (schema != null) {
      throw FloeException.unsupported("A default schema", "Write <schema>.<table>");
    }
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) {
    throw FloeException.unsupported(
        "Connection.setNetworkTimeout", "Use Statement.setQueryTimeout");
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings.first();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings.clear();
  }

  /** Stops what is running, then frees the statements before the databases that they use. */
  @Override
  public void close() throws SQLException {
    try (Cleanup cleanup = new Cleanup()) {
      cleanup.own(session);
      statementMap.values().forEach(cleanup::own);
      super.close();
    }
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (isClosed()) {
      throw new FloeException(
          ErrorCode.CONNECTION_CLOSED, "The connection is closed", "Open a new one");
    }
  }

  private void checkCursor(int type, int concurrency) throws SQLException {
    checkOpen();
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw FloeException.unsupported(
          "A scrollable or updatable result set", "Use TYPE_FORWARD_ONLY and CONCUR_READ_ONLY");
    }
  }
}
