/** Reads any ODBC driver's results into batches, through the system's driver manager. */
@NullMarked
package io.floe.source.odbc;

import org.jspecify.annotations.NullMarked;
