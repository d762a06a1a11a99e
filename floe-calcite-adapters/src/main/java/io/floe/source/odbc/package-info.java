/** ODBC through the system's driver manager: a thin handle layer, and a safe one above it. */
@NullMarked
package io.floe.source.odbc;

import org.jspecify.annotations.NullMarked;
