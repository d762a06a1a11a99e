/** The shards of a Distributed table, and which of them each row belongs on. */
@NullMarked
package io.floe.clickhouse.shard;

import org.jspecify.annotations.NullMarked;
