package io.floe.testing;

import io.floe.sandbox.PostgresServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.postgresql.PGConnection;

/** Another client of a scene's PostgreSQL schema, in a transaction. */
public final class OtherClient implements AutoCloseable {
  private final Scene scene;
  private final Connection connection;
  private final int pid;

  public OtherClient(Scene scene) throws IOException, SQLException {
    PostgresServer server = Servers.postgres();
    this.scene = scene;
    this.connection =
        DriverManager.getConnection(
            server.jdbcUrl("postgres") + "?currentSchema=" + scene.name, "etl", server.password());
    this.pid = connection.unwrap(PGConnection.class).getBackendPID();
    connection.setAutoCommit(false);
  }

  public boolean run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql);
    }
  }

  /** Starts the work, and returns once it waits for one of this client's locks. */
  public <T> Future<T> blocks(Callable<T> work) throws Exception {
    Future<T> started = start(work);
    awaitBlocking();
    return started;
  }

  /** Starts the statement, and returns once it waits for another's lock. */
  public Future<Boolean> waitsIn(String sql) throws Exception {
    Future<Boolean> started = start(() -> run(sql));
    SceneTest.await(() -> !scene.postgres("SELECT pg_blocking_pids(" + pid + ")").equals("{}"));
    return started;
  }

  public void awaitBlocking() throws Exception {
    SceneTest.await(
        () ->
            !scene
                .postgres(
                    "SELECT pid FROM pg_stat_activity WHERE "
                        + pid
                        + " = ANY (pg_blocking_pids(pid))")
                .isEmpty());
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static <T> Future<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
