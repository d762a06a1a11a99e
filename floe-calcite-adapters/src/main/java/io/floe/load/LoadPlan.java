package io.floe.load;

import io.floe.clickhouse.ClickHouseServer;
import io.floe.clickhouse.TargetTable;
import io.floe.gate.Contract;
import java.util.Map;

/**
 * Where one load goes, and under which rules.
 *
 * @param entity the entity's name, or else the label
 * @param label the target as SQL names it, such as {@code ch.events}
 * @param settings the user's, for the batch inserts
 */
public record LoadPlan(
    String entity,
    String label,
    ClickHouseServer server,
    TargetTable target,
    Contract contract,
    Map<String, String> settings) {}
