package io.floe.source.driver;

import java.io.Serializable;

/**
 * The name, version and naming rules of a database, as its driver reports them.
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
    boolean hasCatalogs)
    implements Serializable {

  @Override
  public String toString() {
    return name + " " + version;
  }
}
