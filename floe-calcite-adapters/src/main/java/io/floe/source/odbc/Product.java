package io.floe.source.odbc;

import java.util.List;
import java.util.regex.Pattern;

/**
 * What a driver says of itself and its database.
 *
 * @param quote around a name; blank if there is none
 * @param database the current catalog
 */
public record Product(
    String name,
    String version,
    List<Integer> driverVersion,
    String quote,
    String database,
    boolean hasSchemas,
    boolean hasCatalogs) {
  private static final short DRIVER_VER = 7;
  private static final short DATABASE_NAME = 16;
  private static final short DBMS_NAME = 17;
  private static final short DBMS_VER = 18;
  private static final short IDENTIFIER_QUOTE_CHAR = 29;
  private static final short SCHEMA_USAGE = 91;
  private static final short CATALOG_USAGE = 92;

  static Product of(OdbcConnection connection) {
    return new Product(
        connection.infoText(DBMS_NAME),
        connection.infoText(DBMS_VER),
        Pattern.compile("\\d{1,9}")
            .matcher(connection.infoText(DRIVER_VER))
            .results()
            .map(part -> Integer.valueOf(part.group()))
            .toList(),
        connection.infoText(IDENTIFIER_QUOTE_CHAR),
        connection.infoText(DATABASE_NAME),
        connection.hasInfo(SCHEMA_USAGE),
        connection.hasInfo(CATALOG_USAGE));
  }
}
