/** Writing to ClickHouse: a target's description, Arrow batches, and their publication. */
@NullMarked
package io.floe.clickhouse;

import org.jspecify.annotations.NullMarked;
