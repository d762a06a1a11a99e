/** ClickHouse as a source of queries. */
@NullMarked
package io.floe.clickhouse.read;

import org.jspecify.annotations.NullMarked;
