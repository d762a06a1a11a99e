package io.floe.clickhouse.publish;

import io.floe.clickhouse.staging.Branch;
import java.util.List;
import java.util.Set;

/**
 * What one attempt at a task adds to its load's publication.
 *
 * @param rows one for each destination, as are the keys that are not missing
 * @param partitions in a dry run, the values of those that it has rows for
 * @param presentKeys in a dry run, how many of the target's rows have one of its keys
 */
public record TaskShare(
    List<Branch> rows, List<Branch> keys, Set<String> partitions, long presentKeys) {}
