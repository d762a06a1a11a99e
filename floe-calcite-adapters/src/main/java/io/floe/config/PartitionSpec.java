package io.floe.config;

/** How a table or a query is split into ranges that are read at once. */
public record PartitionSpec(String column, int count) {}
