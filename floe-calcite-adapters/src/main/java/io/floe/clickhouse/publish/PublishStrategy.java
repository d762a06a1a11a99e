package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.merge.MergeRequirements;
import io.floe.clickhouse.table.Deduplication;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.Topology;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.WriteMode;
import io.floe.config.option.Keywords;
import io.floe.config.option.PublishMode;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses between staged and direct publication for a load. What cannot be done safely is refused
 * here, before any row is read.
 *
 * @param publish never {@code AUTO}
 * @param rebuilds whether a merge builds the next table, in place of appending to a
 *     ReplacingMergeTree
 */
public record PublishStrategy(WriteRequest request, PublishMode publish, boolean rebuilds) {
  /** The one list of the kinds of target that can be staged. Any other is written directly. */
  private static final Map<Topology.Kind, Stager> STAGERS =
      Map.of(Topology.Kind.SINGLE, new SingleServerStager());

  public static PublishStrategy choose(
      WriteRequest request, PublishMode wanted, Cancellation cancellation) {
    BatchSettings.checkColumns(request);
    EphemeralColumns.check(request);
    boolean rebuilds = request.mode().isMerge() && !MergeRequirements.appendsAsMerge(request);
    boolean replaces = replacesRows(request, rebuilds);
    if (rebuilds) {
      MergeRequirements.checkRebuild(request);
    }
    if (request.hasUserToken()) {
      checkToken(request, wanted, rebuilds, cancellation);
    }
    if (wanted == PublishMode.DIRECT || request.hasUserToken()) {
      return direct(request, rebuilds);
    }
    Optional<Stager.Obstacle> obstacle = obstacle(request, replaces, cancellation);
    if (obstacle.isEmpty()) {
      return new PublishStrategy(request, PublishMode.STAGED, rebuilds);
    }
    if (wanted == PublishMode.AUTO && !replaces) {
      return direct(request, false);
    }
    String otherwise =
        rebuilds
            ? "use a ReplacingMergeTree that is ordered by the primary key, with merge_scd1"
            : replaces
                ? "ask for floe.publish = 'direct', which truncates and then inserts: it is not"
                    + " atomic, and views' tables keep their old rows"
                : "leave floe.publish at auto";
    throw request.unfit(
        "cannot be staged for "
            + Keywords.of(request.mode())
            + ", since "
            + obstacle.get().reason(),
        obstacle.get().remedy() + ", or " + otherwise);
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
        : stager(request).orElseThrow().open(request, replacesRows(request, rebuilds), context);
  }

  private static boolean replacesRows(WriteRequest request, boolean rebuilds) {
    return rebuilds || request.mode() == WriteMode.OVERWRITE;
  }

  private static PublishStrategy direct(WriteRequest request, boolean rebuilds) {
    TableEngine engine = request.target().engine();
    if (rebuilds) {
      throw request.unfit(
          "is rebuilt by " + Keywords.of(request.mode()) + ", which needs staged publication",
          "Leave floe.publish at auto");
    }
    if (engine.isView()) {
      throw request.unfit("is a view", "Load the table that it reads");
    }
    if (request.mode() == WriteMode.OVERWRITE && !engine.isTruncatable()) {
      throw request.unfit(
          "cannot be overwritten, since TRUNCATE may leave the rows of a "
              + engine.name()
              + " table",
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

  private static Optional<Stager.Obstacle> obstacle(
      WriteRequest request, boolean replaces, Cancellation cancellation) {
    Optional<Stager> stager = stager(request);
    return stager.isPresent()
        ? stager.get().obstacle(request, replaces, cancellation)
        : Optional.of(
            new Stager.Obstacle(
                "its engine is " + request.target().engine().name(),
                "Load a non-replicated table of the MergeTree family"));
  }

  private static Optional<Stager> stager(WriteRequest request) {
    return Optional.ofNullable(STAGERS.get(request.target().topology().kind()));
  }
}
