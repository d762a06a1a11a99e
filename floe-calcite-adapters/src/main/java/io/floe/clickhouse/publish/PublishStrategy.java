package io.floe.clickhouse.publish;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.merge.MergeRequirements;
import io.floe.clickhouse.schema.SchemaChange;
import io.floe.clickhouse.shard.Cluster;
import io.floe.clickhouse.table.CannotStage;
import io.floe.clickhouse.table.Replicas;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.clickhouse.view.Deduplication;
import io.floe.clickhouse.view.ViewGraph;
import io.floe.config.WriteMode;
import io.floe.config.option.Keywords;
import io.floe.config.option.Options;
import io.floe.config.option.PublishMode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Optional;

/**
 * Chooses between staged and direct publication for a load. What cannot be done safely is refused
 * here, before any row is read.
 */
public final class PublishStrategy {
  private final WriteRequest request;

  /** Absent for a direct publication. */
  private final Optional<StagingPlan> staging;

  private PublishStrategy(WriteRequest request, Optional<StagingPlan> staging) {
    this.request = request;
    this.staging = staging;
  }

  public static PublishStrategy choose(
      WriteRequest request, Options options, Cancellation cancellation) {
    BatchSettings.checkColumns(request);
    EphemeralColumns.check(request);
    PublishMode wanted = options.publish();
    // A Distributed table's merge is decided on its shards, and needs staging either way.
    boolean rebuilds =
        request.target().kind() == Topology.Kind.DISTRIBUTED
            ? request.mode().isMerge()
            : MergeRequirements.rebuilds(request);
    boolean replaces = rebuilds || request.mode().isOverwrite();
    if (request.target().isChanged()) {
      return changing(request, options, cancellation);
    }
    if (request.hasUserToken()) {
      checkToken(request, wanted, rebuilds, cancellation);
    }
    if (wanted == PublishMode.DIRECT
        || request.hasUserToken()
        || (wanted == PublishMode.AUTO
            && !replaces
            && resendsSafelyToViews(request, cancellation))) {
      return direct(request, rebuilds);
    }
    try {
      return new PublishStrategy(
          request, Optional.of(StagingPlan.of(request, options, cancellation)));
    } catch (CannotStage obstacle) {
      if (wanted == PublishMode.AUTO && !replaces) {
        return direct(request, false);
      }
      throw request.unfit(
          "cannot be staged for "
              + Keywords.of(request.mode())
              + ", since "
              + obstacle.getMessage(),
          obstacle.remedy() + otherwise(request, rebuilds));
    }
  }

  /** For a load whose tasks may run twice, and so must not write to the target itself. */
  public static PublishStrategy forTasks(
      WriteRequest request, Options options, Cancellation cancellation) {
    if (request.hasUserToken() || options.publish() == PublishMode.DIRECT) {
      throw FloeException.unsupported(
          "On Spark, "
              + (request.hasUserToken() ? "an " + WriteRequest.TOKEN : "floe.publish = 'direct'"),
          "Leave it out, or load this entity with floe run");
    }
    PublishStrategy usual = choose(request, options, cancellation);
    try {
      return usual.staging.isPresent()
          ? usual
          : new PublishStrategy(
              request, Optional.of(StagingPlan.of(request, options, cancellation)));
    } catch (CannotStage obstacle) {
      throw request.unfit(
          "cannot be staged, as a load on Spark must be, since " + obstacle.getMessage(),
          obstacle.remedy() + ", or load it with floe run");
    }
  }

  /** For a read of the source that is only compared with the target. It cannot be opened. */
  public static PublishStrategy none(WriteRequest request) {
    return new PublishStrategy(request, Optional.empty());
  }

  /** Whether the table that it is to create or change is no longer as it was planned. */
  public boolean isOutdated(Cancellation cancellation) {
    TargetTable target = request.target();
    return target.isChanged()
        && !TargetTable.find(request.server(), target.name(), cancellation)
            .map(TargetTable::definition)
            .equals(target.current().map(TargetTable::definition));
  }

  public WriteRequest request() {
    return request;
  }

  /**
   * The same for a table that holds rows: the target, or its table on a shard where that is staged.
   */
  public WriteRequest localRequest() {
    return staging.map(plan -> plan.first().request()).orElse(request);
  }

  /** Never {@code AUTO}. */
  public PublishMode publish() {
    return staging.isPresent() ? PublishMode.STAGED : PublishMode.DIRECT;
  }

  /** Whether a merge builds the next rows, in place of appending to a ReplacingMergeTree. */
  public boolean rebuilds() {
    return staging.filter(plan -> plan.first().rebuilds()).isPresent();
  }

  /** Whether its rows go into several tables that a staged load would change one by one. */
  public boolean reachesSeveralTables() {
    Topology topology = request.target().topology();
    return topology.feedsViews()
        || (topology.forwardsRows() && !request.server().nodes().isEmpty());
  }

  /** Whether a batch goes to one staging table, which takes all of it or nothing. */
  public boolean stagesBatchesWhole() {
    return staging.filter(plan -> plan.destinations().size() == 1).isPresent();
  }

  /** What a reader can find while it is published, in words. */
  public String readersSee() {
    return staging
        .map(plan -> plan.readersSee(new Cancellation()))
        .orElse(
            request.mode() == WriteMode.OVERWRITE
                ? "no rows, then batches arriving"
                : "batches arriving");
  }

  /** Whether other servers behind the same URL have tables of that name with other rows. */
  public boolean isOneOfSeveralTables() {
    Topology.Kind kind = request.target().kind();
    return request.server().isPinned() && !kind.isReplicated() && kind != Topology.Kind.DISTRIBUTED;
  }

  /** By the servers' own counts, from which no row policy hides a row. */
  public boolean isTargetEmpty(Cancellation cancellation) {
    return request.target().isNew()
        || localRequests().stream()
            .allMatch(
                local ->
                    local
                        .server()
                        .query(
                            "SELECT total_rows FROM system.tables WHERE "
                                + local.target().name().filter(),
                            cancellation)
                        .equals(List.of(List.of("0"))));
  }

  /**
   * For a load that reads the target's keys or its highest value: brings the replicas that it may
   * ask up to date. It warns if the user may not.
   */
  public void catchUp(Execution execution) {
    Replicas.catchUpIfAllowed(
        request.target().name(), execution, () -> catchUp(execution.cancellation()));
  }

  private void catchUp(Cancellation cancellation) {
    boolean isDistributed = request.target().kind() == Topology.Kind.DISTRIBUTED;
    for (WriteRequest local :
        isDistributed ? new Cluster(request, cancellation).onEveryNode() : List.of(request)) {
      // Cloud's reads wait for the other servers' rows by themselves.
      if (local.target().kind() == Topology.Kind.REPLICATED) {
        Replicas.caughtUp(
            local.server(), local.target().name(), local.target().kind(), cancellation);
      }
    }
  }

  /** Tries what a load would find out only once it has read its source. */
  public void checkReady(Cancellation cancellation) {
    Grants grants = new Grants(request, cancellation);
    grants.checkNotReadOnly();
    if (staging.isEmpty()) {
      grants.checkDirect();
      new Spool().close();
    }
  }

  /** Nothing is sent until it is begun. */
  public Publication open(Publication.Context context) {
    if (context.dryRun()) {
      return new DryRun(request, localRequest(), context);
    }
    return staging.isPresent()
        ? new StagedPublication(request, staging.get(), context)
        : new DirectPublication(request, context);
  }

  /** For one attempt at a task, of a load that was planned {@link #forTasks}. */
  public SharedPublication openForTask(Publication.Context context, List<TaskModels> models) {
    return context.dryRun()
        ? new DryRun(request, localRequest(), context)
        : new StagedPublication(
                request,
                staging.orElseThrow().beside(models, request.server(), context.cancellation()),
                context)
            .branchOff(models);
  }

  private List<WriteRequest> localRequests() {
    return staging
        .map(plan -> Lists.transform(plan.destinations(), Destination::request))
        .orElse(List.of(request));
  }

  /**
   * A table is created or changed by putting a filled one in its place, so that a load which fails
   * leaves it as it was.
   */
  private static PublishStrategy changing(
      WriteRequest request, Options options, Cancellation cancellation) {
    TargetTable target = request.target();
    try {
      if (target.kind() != Topology.Kind.SINGLE) {
        throw new CannotStage(
            "its engine is "
                + target.engine().name()
                + ", and only a MergeTree on one server can be put in place in one step",
            "");
      }
      if (request.hasUserToken() || request.server().isPinned()) {
        throw new CannotStage(
            request.hasUserToken()
                ? "an " + WriteRequest.TOKEN + " is meant for the table itself"
                : "several servers answer at its URL",
            "");
      }
      return new PublishStrategy(
          request, Optional.of(StagingPlan.of(request, options, cancellation)));
    } catch (CannotStage obstacle) {
      throw request.unfit(
          (target.isNew() ? "cannot be created" : "cannot be given the query's columns")
              + " by the load, since "
              + obstacle.getMessage(),
          (obstacle.remedy().isEmpty() ? "Run" : obstacle.remedy() + ", or run")
              + " this yourself, on each of its servers: "
              + SchemaChange.statementFor(target)
              + (target.isNew()
                  ? ""
                  : ". To keep the types as they are, set schema_evolution.mode to add_columns or strict"));
    }
  }

  private static boolean resendsSafelyToViews(WriteRequest request, Cancellation cancellation) {
    ClickHouseServer server = request.server();
    return request.target().topology().feedsViews()
        && BatchSettings.viewsDeduplicate(request.settings(), true)
        && Deduplication.of(server, request.target(), cancellation).parts() > 0
        && Deduplication.of(
                    server, ViewGraph.of(server, request.target(), cancellation), cancellation)
                .parts()
            > 0;
  }

  private static String otherwise(WriteRequest request, boolean rebuilds) {
    if (!rebuilds && !request.mode().isOverwrite()) {
      return ", or leave floe.publish at auto";
    }
    if (!request.target().engine().isTruncatable()
        || request.mode() == WriteMode.OVERWRITE_PARTITIONS) {
      return "";
    }
    return rebuilds
        ? ", or use a ReplacingMergeTree that is ordered by the primary key, with merge_scd1"
        : ", or ask for floe.publish = 'direct', which truncates and then inserts: it is not atomic, and views' tables keep their old rows";
  }

  private static PublishStrategy direct(WriteRequest request, boolean rebuilds) {
    TableEngine engine = request.target().engine();
    if (rebuilds || request.mode() == WriteMode.OVERWRITE_PARTITIONS) {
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
    return new PublishStrategy(request, Optional.empty());
  }

  private static void checkToken(
      WriteRequest request, PublishMode wanted, boolean rebuilds, Cancellation cancellation) {
    String refusal = "cannot take an " + WriteRequest.TOKEN;
    String remedy = "Leave the token out; floe.load_key makes any load happen once";
    if (rebuilds) {
      throw request.unfit(refusal + " in a merge that rebuilds it", remedy);
    }
    if (wanted == PublishMode.STAGED
        || (wanted == PublishMode.AUTO && request.mode().isOverwrite())) {
      throw request.unfit(refusal + " unless floe.publish is direct", remedy);
    }
    if (Deduplication.of(request.server(), request.target(), cancellation).parts() == 0) {
      throw request.unfit(
          "would ignore an " + WriteRequest.TOKEN,
          "Give a MergeTree table a window with MODIFY SETTING non_replicated_deduplication_window"
              + " = 1000, or use floe.load_key in place of the token");
    }
  }
}
