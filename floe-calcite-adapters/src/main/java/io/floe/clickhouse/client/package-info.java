/** HTTP requests to ClickHouse: login, settings, retries, errors and quoting. */
@NullMarked
package io.floe.clickhouse.client;

import org.jspecify.annotations.NullMarked;
