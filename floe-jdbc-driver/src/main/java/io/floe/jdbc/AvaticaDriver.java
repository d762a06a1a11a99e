package io.floe.jdbc;

import io.floe.config.FloeUrl;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;

/**
 * The driver object that Avatica's base classes require. It is never registered, and no part of the
 * API.
 */
final class AvaticaDriver extends UnregisteredDriver {
  static final DriverVersion VERSION =
      DriverVersion.load(
          AvaticaDriver.class, "io/floe/jdbc/version.properties", "Floe JDBC", "", "Floe", "");

  AvaticaFactory factory() {
    return factory;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    return VERSION;
  }

  @Override
  protected String getConnectStringPrefix() {
    return FloeUrl.PREFIX;
  }

  @Override
  public Meta createMeta(AvaticaConnection connection) {
    return new LocalMeta(connection);
  }
}
