/** Questions to ClickHouse about a load's rows, which are sent along and not stored. */
@NullMarked
package io.floe.clickhouse.probe;

import org.jspecify.annotations.NullMarked;
