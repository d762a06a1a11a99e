/** The JDBC driver. {@link io.floe.jdbc.FloeDriver} and the JDBC interfaces are its whole API. */
@NullMarked
package io.floe.jdbc;

import org.jspecify.annotations.NullMarked;
