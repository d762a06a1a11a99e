/** Gets a load's batches into its target, through a staging table or directly. */
@NullMarked
package io.floe.clickhouse.publish;

import org.jspecify.annotations.NullMarked;
