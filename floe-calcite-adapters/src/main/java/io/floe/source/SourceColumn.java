package io.floe.source;

import io.floe.batch.Column;

/**
 * A column, with the way to read it that loses nothing.
 *
 * @param selection the expression that stands for it in a SELECT list
 * @param comparable whether the database compares its values as standard SQL does
 */
public record SourceColumn(Column column, String selection, Wire wire, boolean comparable) {}
