package io.floe.jdbc;

import io.floe.config.FloeUrl;
import io.floe.error.FloeException;
import io.floe.load.task.TaskRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;

/** Opens connections for the driver and for floe-spark. It is no part of the API. */
public final class Connections {
  private Connections() {}

  /** With a runner, other processes stage the rows of {@code floe.run}. */
  public static Connection open(String url, Properties properties, Optional<TaskRunner> runner)
      throws SQLException {
    try {
      return new FloeConnection(new AvaticaDriver(), FloeUrl.parse(url, properties), runner)
          .proxy()
          .view(Connection.class);
    } catch (RuntimeException e) {
      throw FloeException.from(e).toSqlException();
    }
  }
}
