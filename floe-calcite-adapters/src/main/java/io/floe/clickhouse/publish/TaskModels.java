package io.floe.clickhouse.publish;

import io.floe.clickhouse.staging.StagingRecord;
import org.jspecify.annotations.Nullable;

/**
 * The staging tables that a load's tasks copy at one destination.
 *
 * @param keys for the keys that are not missing; null unless the load deletes
 */
public record TaskModels(StagingRecord rows, @Nullable StagingRecord keys) {}
