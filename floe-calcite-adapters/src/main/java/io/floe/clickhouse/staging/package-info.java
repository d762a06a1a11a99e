/** A load's temporary tables: how they are made, filled and dropped. */
@NullMarked
package io.floe.clickhouse.staging;

import org.jspecify.annotations.NullMarked;
