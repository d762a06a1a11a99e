package io.floe.source.driver;

/**
 * What a driver says of its database.
 *
 * @param quote around a name; blank if there is none
 * @param database the current catalog
 * @param schema the current one; empty if the driver does not tell
 */
public record Product(
    String name,
    String version,
    String quote,
    String database,
    String schema,
    boolean hasSchemas,
    boolean hasCatalogs) {

  @Override
  public String toString() {
    return name + " " + version;
  }
}
