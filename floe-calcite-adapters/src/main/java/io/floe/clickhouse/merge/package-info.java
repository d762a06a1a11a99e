/** The SQL by which ClickHouse merges a load's rows with a target's. */
@NullMarked
package io.floe.clickhouse.merge;

import org.jspecify.annotations.NullMarked;
