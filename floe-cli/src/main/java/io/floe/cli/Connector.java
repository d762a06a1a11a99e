package io.floe.cli;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** Opens a command's JDBC connection. */
@FunctionalInterface
public interface Connector {
  Connection connect(String url, Properties variables) throws SQLException;
}
