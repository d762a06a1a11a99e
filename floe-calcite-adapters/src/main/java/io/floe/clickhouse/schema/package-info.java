/**
 * Works out the tables that loads create, and the columns that they add or widen. It sends nothing.
 */
@NullMarked
package io.floe.clickhouse.schema;

import org.jspecify.annotations.NullMarked;
