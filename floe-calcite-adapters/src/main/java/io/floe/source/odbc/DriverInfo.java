package io.floe.source.odbc;

import io.floe.source.driver.Product;
import java.util.List;
import java.util.regex.Pattern;

/** What an ODBC driver says of its database, and of its own version. */
public record DriverInfo(Product product, List<Integer> version) {
  private static final short DRIVER_VER = 7;
  private static final short DATABASE_NAME = 16;
  private static final short DBMS_NAME = 17;
  private static final short DBMS_VER = 18;
  private static final short IDENTIFIER_QUOTE_CHAR = 29;
  private static final short SCHEMA_USAGE = 91;
  private static final short CATALOG_USAGE = 92;

  static DriverInfo of(OdbcConnection connection) {
    return new DriverInfo(
        new Product(
            connection.infoText(DBMS_NAME),
            connection.infoText(DBMS_VER),
            connection.infoText(IDENTIFIER_QUOTE_CHAR),
            connection.infoText(DATABASE_NAME),
            "",
            connection.hasInfo(SCHEMA_USAGE),
            connection.hasInfo(CATALOG_USAGE)),
        Pattern.compile("\\d{1,9}")
            .matcher(connection.infoText(DRIVER_VER))
            .results()
            .map(part -> Integer.valueOf(part.group()))
            .toList());
  }
}
