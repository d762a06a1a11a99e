package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import java.util.Optional;

/** Stages beside a MergeTree table on one server, and publishes with one ATTACH or one EXCHANGE. */
final class SingleServerStager implements Stager {
  /**
   * No merge may shrink the staging table before it is counted, and no limit on parts may stop it.
   * It knows a resent batch by its token, and its parts keep their UUIDs in the target.
   */
  private static final String SETTINGS =
      "SETTINGS max_bytes_to_merge_at_max_space_in_pool = 0, parts_to_delay_insert = 1000000,"
          + " parts_to_throw_insert = 1000000, max_parts_in_total = 100000000,"
          + " non_replicated_deduplication_window = 1000000, assign_part_uuids = 1";

  /**
   * A batch's part would else have files for each column, which for a wide table cost more than its
   * rows.
   */
  private static final String COMPACT_PARTS = ", min_bytes_for_wide_part = 67108864";

  @Override
  public Publication open(WriteRequest request, boolean replaces, Publication.Context context) {
    boolean choosesParts = request.target().engine().clause().contains("_for_wide_part");
    StagedRows rows =
        new StagedRows(request, context, SETTINGS + (choosesParts ? "" : COMPACT_PARTS));
    return replaces
        ? new StagedSwap(request, context, rows)
        : new StagedAppend(request, context, rows);
  }

  @Override
  public Optional<Obstacle> obstacle(
      WriteRequest request, boolean replaces, Cancellation cancellation) {
    TargetTable table = request.target();
    String engine = table.engine().name();
    if (table.topology().feedsViews()) {
      return Optional.of(
          new Obstacle(
              "staged rows would bypass the materialized view "
                  + String.join(", ", table.topology().views()),
              "Load a table that feeds no view"));
    }
    if (!table.topology().databaseEngine().equals("Atomic")) {
      return Optional.of(
          new Obstacle(
              "its database's engine is " + table.topology().databaseEngine(),
              "Load a table of an Atomic database"));
    }
    // A name that stands for any staging table, so that a grant on their prefix is enough.
    String own = "SELECT, INSERT, CREATE TABLE, DROP TABLE";
    String grants =
        replaces
            ? "%s, ALTER DELETE ON %s, %1$s ON %s, SELECT ON system.parts"
            : "%s ON %s, INSERT, ALTER DELETE ON %s";
    String check =
        grants.formatted(
                own, table.name().sibling(StagingTable.PREFIX + "0").sql(), table.name().sql())
            + ", TABLE ENGINE ON "
            + engine;
    return new Grants(request, cancellation).has(check).orElse(false)
        ? Optional.empty()
        : Optional.of(
            new Obstacle(
                "the user " + request.server().config().login() + " lacks grants",
                "GRANT %s, ALTER DELETE ON %s.*, SELECT ON system.parts, TABLE ENGINE ON %s"
                    .formatted(own, table.name().database(), engine)));
  }
}
