/** Describes a ClickHouse table: its columns, types and engine, and what it holds. */
@NullMarked
package io.floe.clickhouse.table;

import org.jspecify.annotations.NullMarked;
