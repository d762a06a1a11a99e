package io.floe.source;

/**
 * A table whose rows a query of its parent gives too.
 *
 * @param isPartition whether the parent's primary key holds over all its children
 */
public record ChildTable(String name, String parent, boolean isPartition, boolean addsColumns) {}
