package io.floe.clickhouse.shard;

import io.floe.clickhouse.table.WriteRequest;

/**
 * One shard of a Distributed table.
 *
 * @param request the load, on one of the shard's servers and for the table that holds its rows
 * @param weight its share of the sharding key's values
 */
public record Shard(int number, int weight, WriteRequest request) {}
