/**
 * The ledger in a ClickHouse database, for processes that share no disk. docs/ledger.md has its
 * tables and its protocol.
 */
@NullMarked
package io.floe.ledger.clickhouse;

import org.jspecify.annotations.NullMarked;
