package io.floe.clickhouse.shard;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.floe.clickhouse.table.CannotStage;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Says which shard a row belongs on, as a Distributed table would.
 *
 * @param expression as the table has it
 * @param weights of the shards, in their order
 */
public record ShardingKey(String expression, List<Integer> weights) {
  /** Absent if there is a single shard. */
  public static Optional<ShardingKey> of(WriteRequest request, List<Shard> shards) {
    if (shards.size() == 1) {
      return Optional.empty();
    }
    String expression =
        request
            .target()
            .engine()
            .distribution()
            .flatMap(TableEngine.Distribution::shardingKey)
            .orElseThrow(
                () -> new CannotStage("it has several shards and no sharding key", "Give it one"));
    Set<String> columns =
        Sets.intersection(
            SqlToken.namesIn(expression),
            Set.copyOf(Lists.transform(request.target().columns(), TargetTable.Field::name)));
    if (request.mode().isMerge() && (columns.isEmpty() || !request.key().containsAll(columns))) {
      throw new CannotStage(
          "its sharding key %s is not made of the primary key's columns, so that a key's old row may be on another shard than its new one"
              .formatted(expression),
          "Shard it by " + String.join(", ", request.key()));
    }
    return Optional.of(new ShardingKey(expression, Lists.transform(shards, Shard::weight)));
  }

  /**
   * The shard's place in the list, from 0, as SQL. ClickHouse takes the key as an unsigned number
   * of 32 or 64 bits, and gives each shard as many of its remainders as its weight.
   */
  public String place() {

    List<Integer> places =
        IntStream.range(0, weights.size())
            .boxed()
            .flatMap(place -> Collections.nCopies(weights.get(place), place).stream())
            .toList();
    return "arrayElement(%3$s, 1 + if(position(toTypeName(%1$s), 'Int64') > 0, toUInt64(%1$s), toUInt64(toUInt32(%1$s))) %% %2$s)"
        .formatted(expression, places.size(), places);
  }
}
