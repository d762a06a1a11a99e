/** The materialized views that a table feeds, and the tables that they write to. */
@NullMarked
package io.floe.clickhouse.view;

import org.jspecify.annotations.NullMarked;
