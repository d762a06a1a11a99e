/** Reads any JDBC driver's results into batches. */
@NullMarked
package io.floe.source.jdbc;

import org.jspecify.annotations.NullMarked;
