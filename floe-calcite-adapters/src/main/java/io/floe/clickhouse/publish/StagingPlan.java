package io.floe.clickhouse.publish;

import com.google.common.collect.Streams;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.ServerFeatures;
import io.floe.clickhouse.shard.Cluster;
import io.floe.clickhouse.shard.Shard;
import io.floe.clickhouse.shard.ShardingKey;
import io.floe.clickhouse.table.CannotStage;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a staged load's rows wait for publication.
 *
 * @param shardingKey present if there are several destinations
 */
record StagingPlan(List<Destination> destinations, Optional<ShardingKey> shardingKey) {
  /** Throws {@link CannotStage}. */
  static StagingPlan of(WriteRequest request, Options options, Cancellation cancellation) {
    return switch (request.target().kind()) {
      case SINGLE, REPLICATED, SHARED ->
          new StagingPlan(
              List.of(Destination.plan(request, options, cancellation)), Optional.empty());
      case DISTRIBUTED -> onShards(request, options, cancellation);
      case OTHER ->
          throw new CannotStage(
              "its engine is " + request.target().engine().name(),
              "Load a table of the MergeTree family");
    };
  }

  /**
   * For a task, which may by itself have chosen other replicas than its load has, or another server
   * behind a balancer.
   */
  StagingPlan beside(
      List<TaskModels> models, ClickHouseServer connection, Cancellation cancellation) {
    return new StagingPlan(
        Streams.zip(
                destinations.stream(),
                models.stream().map(model -> model.rows().address()),
                (destination, address) ->
                    destination.on(
                        address
                            .findAmong(List.of(connection), any -> true, cancellation)
                            .orElseThrow(
                                () ->
                                    new FloeException(
                                        ErrorCode.UNFIT_TARGET,
                                        "No connection leads to "
                                            + address.url()
                                            + ", which has the load's staging tables",
                                        "Give every executor the same URLs"))))
            .toList(),
        shardingKey);
  }

  Destination first() {
    return destinations.get(0);
  }

  /** Whether more than one table changes. */
  boolean hasSeveralTables() {
    return destinations.size() > 1 || !first().graph().viewTables().isEmpty();
  }

  /** What a reader can find while it is published, in words. */
  String readersSee(Cancellation cancellation) {
    Destination first = first();
    TargetTable table = first.request().target();
    boolean isByPartition =
        !table.partitionKeyParts().isEmpty()
            && (table.kind().isReplicated()
                || (!first.replaces()
                    && !table.isChanged()
                    && !first
                        .request()
                        .server()
                        .features()
                        .takes(ServerFeatures.Syntax.ATTACH_PARTITION_ALL, cancellation)));
    List<String> steps = new ArrayList<>();
    if (destinations.size() > 1) {
      steps.add("its " + destinations.size() + " shards change one by one");
    }
    if (isByPartition) {
      steps.add("its partitions change one by one");
    }
    if (table.kind() == Topology.Kind.REPLICATED) {
      steps.add("other replicas follow a moment later");
    }
    for (TargetTable view : first.graph().viewTables()) {
      String how =
          !first.replaces()
              ? "gets its rows"
              : first.aligned().containsKey(view.name())
                  ? "has the same partitions rebuilt"
                  : "is rebuilt whole";
      steps.add(
          "then %s %s%s"
              .formatted(
                  view.name(),
                  how,
                  first.replaces() && !first.swaps(view) ? ", partition by partition" : ""));
    }
    return steps.isEmpty()
        ? "all or nothing"
        : (steps.get(0).startsWith("then") ? "the target changes at once, " : "")
            + String.join(", ", steps);
  }

  private static StagingPlan onShards(
      WriteRequest request, Options options, Cancellation cancellation) {
    if (request.server().nodes().isEmpty()) {
      throw new CannotStage(
          "it is a Distributed table, and the connection has no nodes",
          "List the URLs of its servers under the connection's nodes");
    }
    if (request.target().topology().feedsViews()) {
      throw new CannotStage(
          "its materialized view "
              + request.target().topology().views().get(0)
              + " reads the Distributed table itself",
          "Have the view read the table on each shard");
    }
    Cluster cluster = new Cluster(request, cancellation);
    List<Shard> shards = cluster.shards();
    Optional<ShardingKey> key = ShardingKey.of(request, shards);
    List<Destination> destinations =
        shards.stream()
            .map(shard -> Destination.plan(shard.request(), options, cancellation))
            .toList();
    if (destinations.stream()
            .map(one -> List.of(one.rebuilds(), one.request().target().partitionKey()))
            .distinct()
            .count()
        > 1) {
      throw new CannotStage(
          "its shards' tables have different engines or partition keys", "Define them alike");
    }
    if (destinations.get(0).replaces()) {
      cluster.checkApart(
          destinations.stream()
              .flatMap(
                  one ->
                      one.graph().tables().stream()
                          .map(table -> Map.entry(one.request().server(), table)))
              .toList());
    }
    return new StagingPlan(destinations, key);
  }
}
