/** The {@code jdbc} connections: any JDBC driver row by row, and PostgreSQL through binary COPY. */
@NullMarked
package io.floe.source.jdbc;

import org.jspecify.annotations.NullMarked;
