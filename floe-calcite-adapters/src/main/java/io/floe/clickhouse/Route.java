package io.floe.clickhouse;

import io.floe.batch.Cancellation;
import io.floe.config.Publish;
import io.floe.config.Words;
import io.floe.config.WriteMode;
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
public record Route(Delivery delivery, Publish publish, boolean rebuilds) {
  private static final Pattern STAGEABLE =
      Pattern.compile(
          "(Replacing|Summing|Aggregating|Collapsing|VersionedCollapsing|Coalescing|Graphite)?MergeTree");
  private static final Pattern TRUNCATABLE =
      Pattern.compile(".*MergeTree|Memory|Log|TinyLog|StripeLog|Set|Join|EmbeddedRocksDB");

  /** Why a table cannot be staged, and what would mend that. */
  private record Obstacle(String reason, String remedy) {}

  public static Route choose(Delivery delivery, Publish wanted, Cancellation cancellation) {
    BatchSettings.checkColumns(delivery);
    EphemeralFit.check(delivery);
    boolean rebuilds = delivery.mode().isMerge() && !MergeFit.appendsAsMerge(delivery);
    boolean swaps = rebuilds || delivery.mode() == WriteMode.OVERWRITE;
    if (rebuilds) {
      MergeFit.checkRebuild(delivery);
    }
    if (delivery.hasUserToken()) {
      checkToken(delivery, wanted, rebuilds, cancellation);
    }
    if (wanted == Publish.DIRECT || delivery.hasUserToken()) {
      return direct(delivery, rebuilds);
    }
    Optional<Obstacle> obstacle = obstacle(delivery, swaps, cancellation);
    if (obstacle.isEmpty()) {
      return new Route(delivery, Publish.STAGED, rebuilds);
    }
    if (wanted == Publish.AUTO && !swaps) {
      return direct(delivery, false);
    }
    String otherwise =
        rebuilds
            ? "use a ReplacingMergeTree that is ordered by the primary key, with merge_scd1"
            : swaps
                ? "ask for floe.publish = 'direct', which truncates and then inserts: it is not"
                    + " atomic, and views' tables keep their old rows"
                : "leave floe.publish at auto";
    throw delivery.unfit(
        "cannot be staged for " + Words.of(delivery.mode()) + ", since " + obstacle.get().reason,
        obstacle.get().remedy + ", or " + otherwise);
  }

  /** Tries what a load would find out only once it has read its source. */
  public void checkReady(Cancellation cancellation) {
    Grants grants = new Grants(delivery, cancellation);
    grants.checkNotReadOnly();
    if (publish == Publish.DIRECT) {
      grants.checkDirect();
      new Spool().close();
    }
  }

  /** Nothing is sent until it is begun. */
  public Publication open(Publication.Context context) {
    if (context.dryRun()) {
      return new DryRun(delivery, context);
    }
    return publish == Publish.DIRECT
        ? new DirectPublication(delivery, context)
        : rebuilds || delivery.mode() == WriteMode.OVERWRITE
            ? new StagedSwap(delivery, context)
            : new StagedAppend(delivery, context);
  }

  private static Route direct(Delivery delivery, boolean rebuilds) {
    String engine = delivery.target().engine().name();
    if (rebuilds) {
      throw delivery.unfit(
          "is rebuilt by " + Words.of(delivery.mode()) + ", which needs staged publication",
          "Leave floe.publish at auto");
    }
    if (engine.equals("View")) {
      throw delivery.unfit("is a view", "Load the table that it reads");
    }
    if (delivery.mode() == WriteMode.OVERWRITE && !TRUNCATABLE.matcher(engine).matches()) {
      throw delivery.unfit(
          "cannot be overwritten, since TRUNCATE may leave the rows of a " + engine + " table",
          "Overwrite the tables that hold its rows, or append");
    }
    return new Route(delivery, Publish.DIRECT, false);
  }

  private static void checkToken(
      Delivery delivery, Publish wanted, boolean rebuilds, Cancellation cancellation) {
    String refusal = "cannot take an " + Delivery.TOKEN;
    String remedy = "Leave the token out; floe.load_key makes any load happen once";
    if (rebuilds) {
      throw delivery.unfit(refusal + " in a merge that rebuilds it", remedy);
    }
    if (wanted == Publish.STAGED
        || (wanted == Publish.AUTO && delivery.mode() == WriteMode.OVERWRITE)) {
      throw delivery.unfit(refusal + " unless floe.publish is direct", remedy);
    }
    if (Deduplication.window(delivery.server(), delivery.target().name(), cancellation) == 0) {
      throw delivery.unfit(
          "would ignore an " + Delivery.TOKEN,
          "Give a MergeTree table a window with MODIFY SETTING non_replicated_deduplication_window"
              + " = 1000, or use floe.load_key in place of the token");
    }
  }

  private static Optional<Obstacle> obstacle(
      Delivery delivery, boolean swaps, Cancellation cancellation) {
    TargetTable table = delivery.target();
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
        grants.formatted(own, table.name().sibling(Scratch.PREFIX + "0").sql(), table.name().sql())
            + ", TABLE ENGINE ON "
            + engine;
    return new Grants(delivery, cancellation).has(check).orElse(false)
        ? Optional.empty()
        : Optional.of(
            new Obstacle(
                "the user " + delivery.server().config().login() + " lacks grants",
                "GRANT %s, ALTER DELETE ON %s.*, SELECT ON system.parts, TABLE ENGINE ON %s"
                    .formatted(own, table.name().database(), engine)));
  }
}
