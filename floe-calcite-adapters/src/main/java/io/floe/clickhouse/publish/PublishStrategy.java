package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.merge.MergeRequirements;
import io.floe.clickhouse.table.Deduplication;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.WriteMode;
import io.floe.config.option.Keywords;
import io.floe.config.option.PublishMode;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How a delivery reaches its target. Whatever could not be done faithfully is refused when it is
 * chosen, before anything is read.
 *
 * @param publish never {@code AUTO}
 * @param rebuilds whether a merge builds the next table, in place of appending to a
 *     ReplacingMergeTree
 */
public record PublishStrategy(WriteRequest request, PublishMode publish, boolean rebuilds) {
  private static final Pattern STAGEABLE =
      Pattern.compile(
          "(Replacing|Summing|Aggregating|Collapsing|VersionedCollapsing|Coalescing|Graphite)?MergeTree");
  private static final Pattern TRUNCATABLE =
      Pattern.compile(".*MergeTree|Memory|Log|TinyLog|StripeLog|Set|Join|EmbeddedRocksDB");

  /** Why a table cannot be staged, and what would mend that. */
  private record Obstacle(String reason, String remedy) {}

  public static PublishStrategy choose(
      WriteRequest request, PublishMode wanted, Cancellation cancellation) {
    BatchSettings.checkColumns(request);
    EphemeralColumns.check(request);
    boolean rebuilds = request.mode().isMerge() && !MergeRequirements.appendsAsMerge(request);
    boolean swaps = rebuilds || request.mode() == WriteMode.OVERWRITE;
    if (rebuilds) {
      MergeRequirements.checkRebuild(request);
    }
    if (request.hasUserToken()) {
      checkToken(request, wanted, rebuilds, cancellation);
    }
    if (wanted == PublishMode.DIRECT || request.hasUserToken()) {
      return direct(request, rebuilds);
    }
    Optional<Obstacle> obstacle = obstacle(request, swaps, cancellation);
    if (obstacle.isEmpty()) {
      return new PublishStrategy(request, PublishMode.STAGED, rebuilds);
    }
    if (wanted == PublishMode.AUTO && !swaps) {
      return direct(request, false);
    }
    String otherwise =
        rebuilds
            ? "use a ReplacingMergeTree that is ordered by the primary key, with merge_scd1"
            : swaps
                ? "ask for floe.publish = 'direct', which truncates and then inserts: it is not"
                    + " atomic, and views' tables keep their old rows"
                : "leave floe.publish at auto";
    throw request.unfit(
        "cannot be staged for " + Keywords.of(request.mode()) + ", since " + obstacle.get().reason,
        obstacle.get().remedy + ", or " + otherwise);
  }

  /** Tries what a load would find out only once it has read its source. */
  public void checkReady(Cancellation cancellation) {
    Grants grants = new Grants(request, cancellation);
    grants.checkNotReadOnly();
    if (publish == PublishMode.DIRECT) {
      grants.checkDirect();
      new Spool().close();
    }
  }

  /** Nothing is sent until it is begun. */
  public Publication open(Publication.Context context) {
    if (context.dryRun()) {
      return new DryRun(request, context);
    }
    return publish == PublishMode.DIRECT
        ? new DirectPublication(request, context)
        : rebuilds || request.mode() == WriteMode.OVERWRITE
            ? new StagedSwap(request, context)
            : new StagedAppend(request, context);
  }

  private static PublishStrategy direct(WriteRequest request, boolean rebuilds) {
    String engine = request.target().engine().name();
    if (rebuilds) {
      throw request.unfit(
          "is rebuilt by " + Keywords.of(request.mode()) + ", which needs staged publication",
          "Leave floe.publish at auto");
    }
    if (engine.equals("View")) {
      throw request.unfit("is a view", "Load the table that it reads");
    }
    if (request.mode() == WriteMode.OVERWRITE && !TRUNCATABLE.matcher(engine).matches()) {
      throw request.unfit(
          "cannot be overwritten, since TRUNCATE may leave the rows of a " + engine + " table",
          "Overwrite the tables that hold its rows, or append");
    }
    return new PublishStrategy(request, PublishMode.DIRECT, false);
  }

  private static void checkToken(
      WriteRequest request, PublishMode wanted, boolean rebuilds, Cancellation cancellation) {
    String refusal = "cannot take an " + WriteRequest.TOKEN;
    String remedy = "Leave the token out; floe.load_key makes any load happen once";
    if (rebuilds) {
      throw request.unfit(refusal + " in a merge that rebuilds it", remedy);
    }
    if (wanted == PublishMode.STAGED
        || (wanted == PublishMode.AUTO && request.mode() == WriteMode.OVERWRITE)) {
      throw request.unfit(refusal + " unless floe.publish is direct", remedy);
    }
    if (Deduplication.window(request.server(), request.target().name(), cancellation) == 0) {
      throw request.unfit(
          "would ignore an " + WriteRequest.TOKEN,
          "Give a MergeTree table a window with MODIFY SETTING non_replicated_deduplication_window"
              + " = 1000, or use floe.load_key in place of the token");
    }
  }

  private static Optional<Obstacle> obstacle(
      WriteRequest request, boolean swaps, Cancellation cancellation) {
    TargetTable table = request.target();
    String engine = table.engine().name();
    if (!STAGEABLE.matcher(engine).matches()) {
      return Optional.of(
          new Obstacle(
              "its engine is " + engine, "Load a non-replicated table of the MergeTree family"));
    }
    if (!table.views().isEmpty()) {
      return Optional.of(
          new Obstacle(
              "staged rows would bypass the materialized view " + String.join(", ", table.views()),
              "Load a table that feeds no view"));
    }
    if (!table.home().engine().equals("Atomic")) {
      return Optional.of(
          new Obstacle(
              "its database's engine is " + table.home().engine(),
              "Load a table of an Atomic database"));
    }
    // A name that stands for any staging table, so that a grant on their prefix is enough.
    String own = "SELECT, INSERT, CREATE TABLE, DROP TABLE";
    String grants =
        swaps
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
