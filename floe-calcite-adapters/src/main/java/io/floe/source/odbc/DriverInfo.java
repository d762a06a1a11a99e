package io.floe.source.odbc;

import com.google.common.base.Ascii;
import com.sun.jna.Platform;
import io.floe.error.FloeException;
import io.floe.source.driver.Product;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;

/**
 * What an ODBC driver says of its database and of itself, and what it was seen to do.
 *
 * @param library its file's name, in lower case
 * @param wideCalls whether SQL and names pass through its wide calls unchanged
 * @param wideValues whether it gives values as UTF-16
 */
public record DriverInfo(
    Product product, String library, List<Integer> version, boolean wideCalls, boolean wideValues)
    implements Serializable {
  private static final short DRIVER_NAME = 6;
  private static final short DRIVER_VER = 7;
  private static final short DATABASE_NAME = 16;
  private static final short DBMS_NAME = 17;
  private static final short DBMS_VER = 18;
  private static final short IDENTIFIER_QUOTE_CHAR = 29;
  private static final short DRIVER_ODBC_VER = 77;
  private static final short SCHEMA_USAGE = 91;
  private static final short CATALOG_USAGE = 92;

  static DriverInfo of(OdbcConnection connection, BufferAllocator allocator) {
    // The driver manager converts for a driver that has no wide calls, and loses what its locale
    // lacks.
    boolean wideCalls = Platform.isWindows() || connection.keepsWideText();
    return new DriverInfo(
        new Product(
            connection.infoText(DBMS_NAME),
            connection.infoText(DBMS_VER),
            connection.infoText(IDENTIFIER_QUOTE_CHAR),
            connection.infoText(DATABASE_NAME),
            "",
            connection.hasInfo(SCHEMA_USAGE),
            connection.hasInfo(CATALOG_USAGE)),
        Ascii.toLowerCase(connection.infoText(DRIVER_NAME)),
        Pattern.compile("\\d{1,9}")
            .matcher(connection.infoText(DRIVER_VER))
            .results()
            .map(part -> Integer.valueOf(part.group()))
            .toList(),
        wideCalls,
        wideCalls
            || (connection.infoText(DRIVER_ODBC_VER).matches("0?[34].*")
                && givesWideText(connection, allocator)));
  }

  /** Asks for the name of one of its types. A driver may refuse, or answer in another width. */
  private static boolean givesWideText(OdbcConnection connection, BufferAllocator allocator) {
    try (OdbcStatement statement = connection.newStatement();
        ValueReader values = new ValueReader(statement, allocator)) {
      statement.listTypes();
      return statement.fetch()
          && new String(values.bytes(0, Odbc.C_WCHAR), StandardCharsets.UTF_16LE).matches("[ -~]+");
    } catch (FloeException refused) {
      return false;
    }
  }
}
