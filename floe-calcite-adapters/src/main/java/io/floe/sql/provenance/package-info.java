/** Traces a load's columns to its sources' tables, for its lineage. */
@NullMarked
package io.floe.sql.provenance;

import org.jspecify.annotations.NullMarked;
