/** Sources that are read through a JDBC driver, and ClickHouse's profile among them. */
@NullMarked
package io.floe.source.jdbc;

import org.jspecify.annotations.NullMarked;
