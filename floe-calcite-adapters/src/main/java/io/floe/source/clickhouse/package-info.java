/** ClickHouse as a source, through its own JDBC driver. */
@NullMarked
package io.floe.source.clickhouse;

import org.jspecify.annotations.NullMarked;
