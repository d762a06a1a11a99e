package io.floe.sql.bind;

import io.floe.clickhouse.schema.SchemaChange;
import io.floe.config.Entity;
import io.floe.config.EntityRules;
import io.floe.load.plan.LoadIdentity;
import java.util.Set;

/**
 * A load's target with the columns that the load is to give it.
 *
 * @param rules the entity's, without the columns that the source has lost
 * @param widenableDates the Date32 columns that become timestamps if a date needs it
 */
record TargetShape(
    InsertTarget target, EntityRules rules, SchemaChange change, Set<String> widenableDates) {
  static TargetShape asItIs(InsertTarget target, LoadIdentity identity) {
    return new TargetShape(
        target,
        identity.entity().map(Entity::rules).orElse(EntityRules.NONE),
        SchemaChange.NONE,
        Set.of());
  }
}
