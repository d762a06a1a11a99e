package io.floe.source.driver;

import io.floe.config.ConnectionString;
import io.floe.source.Dialect;
import io.floe.source.TypeHint;
import io.floe.type.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that is known of one kind of source database. An implementation also implements {@code
 * OdbcVendor} and {@code JdbcVendor}.
 */
public interface Vendor {
  /** As {@code profile} names it. */
  String name();

  /** The word in a JDBC URL by whose rules OpenLineage names its tables. */
  default String family() {
    return name();
  }

  /** Whether this is the database that a driver has named. */
  boolean recognizes(Product product);

  /** Whether it is the fallback for any database, which {@code profile: generic} also asks for. */
  default boolean isGeneric() {
    return false;
  }

  Dialect dialect(Product product);

  /**
   * What a load must be told of the profile: that it has never met a real server, or what its
   * driver is known to change.
   */
  default Optional<String> caveat(Product product) {
    return Optional.empty();
  }

  /**
   * The statements that a new connection needs for exact answers, whichever driver made it. The
   * schema is where a query's bare names are looked for first.
   */
  default List<String> session(Optional<String> schema) {
    return List.of();
  }

  /** Takes the column's type in the database's own words, in lower case. */
  Optional<TypeHint> hint(Column column, String declared);

  /**
   * A regular expression for the words in which its drivers report each failure. Every vendor's are
   * tried, since a database that cannot be reached does not say what it is.
   */
  default Map<LoginFailure, String> loginFailures() {
    return Map.of();
  }

  /**
   * If the string is for a driver of this database, makes its file paths start at the
   * configuration's folder.
   */
  default ConnectionString resolvePaths(ConnectionString string, Path folder) {
    return string;
  }
}
