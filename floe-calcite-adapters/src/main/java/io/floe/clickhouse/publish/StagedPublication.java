package io.floe.clickhouse.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.floe.batch.Batch;
import io.floe.batch.Cleanup;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.commit.Commit;
import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.commit.Step;
import io.floe.clickhouse.shard.ShardRouter;
import io.floe.clickhouse.staging.Branch;
import io.floe.clickhouse.staging.StagedRows;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.MergeOptions;
import io.floe.config.WriteMode;
import io.floe.error.TargetState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A publication whose batches go to staging tables, one at each destination. All the new rows of
 * every table are made ready before the first table changes.
 */
final class StagedPublication implements SharedPublication {
  private final WriteRequest request;
  private final Context context;
  private final BatchSettings settings;
  private final List<DestinationLoad> loads;
  private final Optional<ShardRouter> router;
  private final Supplier<Set<String>> partitions = Suppliers.memoize(this::findPartitions);

  private final List<Step> steps = new ArrayList<>();

  /** By the UUID of each step's source. */
  private final Map<String, ClickHouseServer> servers = new HashMap<>();

  private final Map<String, Long> mergeCounts = new LinkedHashMap<>();
  private @Nullable Commit commit;
  private boolean isLeftOpen;

  StagedPublication(WriteRequest request, StagingPlan plan, Context context) {
    this.request = request;
    this.context = context;
    this.settings = new BatchSettings(plan.first().request(), context);
    this.loads =
        plan.destinations().stream()
            .map(one -> new DestinationLoad(one, plan.hasSeveralTables(), context))
            .toList();
    this.router =
        plan.shardingKey()
            .map(
                key ->
                    new ShardRouter(
                        request,
                        key,
                        Lists.transform(plan.destinations(), Destination::request),
                        context.execution()));
  }

  @Override
  public void begin() {
    loads.forEach(DestinationLoad::begin);
  }

  @Override
  public void send(Batch batch) {
    Map<String, String> resolved = settings.next(batch);
    router.ifPresentOrElse(
        shards ->
            shards.split(batch, (place, rows) -> loads.get(place).staged().send(rows, resolved)),
        () -> loads.get(0).staged().send(batch, resolved));
  }

  /** Every shard gets them all, since a row may be on any. */
  @Override
  public void keep(Batch keys) {
    loads.forEach(load -> load.keep(keys));
  }

  @Override
  public Set<String> partitions() {
    return partitions.get();
  }

  @Override
  public List<TaskModels> newModels() {
    return loads.stream()
        .map(
            load ->
                new TaskModels(
                    load.staged().newModel(),
                    load.stagedKeys().map(StagedRows::newModel).orElse(null)))
        .toList();
  }

  /** For a task. */
  SharedPublication branchOff(List<TaskModels> models) {
    Streams.forEachPair(
        loads.stream(),
        models.stream(),
        (load, model) -> {
          load.staged().branchOff(model.rows());
          load.stagedKeys().ifPresent(keys -> keys.branchOff(requireNonNull(model.keys())));
        });
    return this;
  }

  @Override
  public TaskShare handOver() {
    // The load counts the rows, but only the task knows the keys that it has routed.
    verifyShards();
    TaskShare share =
        new TaskShare(
            loads.stream().map(load -> load.staged().branch()).toList(),
            loads.stream()
                .map(load -> load.stagedKeys().map(StagedRows::branch).orElse(Branch.EMPTY))
                .toList(),
            Set.of(),
            0);
    loads.forEach(load -> load.tables().handOver());
    return share;
  }

  @Override
  public void adopt(List<TaskShare> shares) {
    for (DestinationLoad load : loads) {
      int place = loads.indexOf(load);
      load.staged().adopt(Lists.transform(shares, share -> share.rows().get(place)));
      load.stagedKeys()
          .ifPresent(keys -> keys.adopt(Lists.transform(shares, share -> share.keys().get(place))));
    }
  }

  @Override
  public void prepare() {
    loads.stream()
        .map(DestinationLoad::staged)
        .filter(staged -> staged.rows() > 0)
        .forEach(StagedRows::verify);
    verifyShards();
    // A shard that gets no row for one of the load's partitions loses its old ones all the same.
    Partitions overwritten =
        request.mode() == WriteMode.OVERWRITE_PARTITIONS
            ? Partitions.of(partitions())
            : Partitions.ALL;
    MergeOptions.Deletes deletes = request.merge().deletes();
    if (request.mode().isMerge()
        && (deletes.areApplied() || loads.stream().anyMatch(load -> load.staged().rows() > 0))) {
      loads.forEach(
          load ->
              load.merge()
                  .counts()
                  .forEach((name, count) -> mergeCounts.merge(name, count, Long::sum)));
    }
    if (deletes.areApplied()) {
      deletes.check(
          loads.stream().mapToLong(load -> load.merge().tally().missing()).sum(),
          loads.stream().mapToLong(load -> load.merge().tally().current()).sum());
    }
    Instant moment = Instant.now();
    for (DestinationLoad load : loads) {
      for (Step step : load.prepare(overwritten, moment)) {
        steps.add(step);
        servers.put(step.source().uuid(), load.server());
      }
    }
  }

  @Override
  public void publish(Journal journal) {
    commit = new Commit(steps, step -> requireNonNull(servers.get(step.source().uuid())), journal);
    commit.run(context.cancellation());
  }

  @Override
  public TargetState state() {
    return commit == null ? TargetState.UNTOUCHED : commit.state();
  }

  @Override
  public boolean isOpen() {
    return isLeftOpen || (commit != null && commit.isOpen());
  }

  @Override
  public void leaveOpen() {
    isLeftOpen = true;
  }

  @Override
  public Map<String, Long> mergeCounts() {
    return mergeCounts;
  }

  @Override
  public void discard() {
    try (Cleanup all = new Cleanup()) {
      router.ifPresent(all::own);
      if (isOpen()) {
        context.stagingLog().keep();
        return;
      }
      for (DestinationLoad load : loads) {
        all.own(load.tables());
        (commit == null ? List.<Step>of() : commit.steps())
            .forEach(step -> load.tables().follow(step.source()));
      }
    }
  }

  private void verifyShards() {
    for (int place = 0; router.isPresent() && place < loads.size(); place++) {
      router.get().verify(place, Optional.ofNullable(loads.get(place).staged().branch().table()));
    }
  }

  private Set<String> findPartitions() {
    return loads.stream()
        .filter(load -> load.staged().rows() > 0)
        .flatMap(
            load ->
                Partitions.filledIn(
                    load.server(), load.staged().table().name(), context.cancellation())
                    .stream())
        .collect(toSet());
  }
}
