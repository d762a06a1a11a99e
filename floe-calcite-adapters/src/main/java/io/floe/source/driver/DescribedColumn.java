package io.floe.source.driver;

/**
 * A result's column, as a driver describes it.
 *
 * @param type ODBC's code
 * @param typeName the database's own, in lower case
 * @param size in digits or characters. It is a hint: values may be longer
 */
public record DescribedColumn(
    String name, int type, String typeName, long size, int scale, boolean unsigned) {}
