package io.floe.clickhouse.shard;

import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.probe.MatchCount;
import io.floe.clickhouse.probe.RowQuery;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.WriteRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Splits a load's batches among the shards. ClickHouse computes the sharding key, once for each
 * batch, so a batch that is sent again goes where it went before, even under {@code rand()}.
 */
public final class ShardRouter implements AutoCloseable {
  private final WriteRequest request;
  private final ShardingKey key;
  private final List<WriteRequest> shards;
  private final Execution execution;
  private final RowQuery places;

  /** For a merge: how many of the keys that go to other shards each shard holds. */
  private final List<MatchCount> strays = new ArrayList<>();

  public ShardRouter(
      WriteRequest request, ShardingKey key, List<WriteRequest> shards, Execution execution) {
    this.request = request;
    this.key = key;
    this.shards = shards;
    this.execution = execution;
    this.places = new RowQuery(shards.get(0), key.place(), execution);
    if (request.mode().isMerge()) {
      shards.forEach(shard -> strays.add(new MatchCount(shard, execution)));
    }
  }

  /** Hands over each shard's place and its rows, if it has any. */
  public void split(Batch batch, BiConsumer<Integer, Batch> sender) {
    for (Map.Entry<String, BitSet> group : new TreeMap<>(places.rowsByValue(batch)).entrySet()) {
      int place = Integer.parseInt(group.getKey());
      try (Batch rows = batch.filter(group.getValue())) {
        sender.accept(place, rows);
        for (int other = 0; other < strays.size(); other++) {
          if (other != place) {
            strays.get(other).add(rows);
          }
        }
      }
    }
  }

  /**
   * Throws if a shard's staged rows, or the rows that they are to be merged with, are not where the
   * key says.
   */
  public void verify(int place, Optional<TableName> staged) {
    WriteRequest shard = shards.get(place);
    if (!strays.isEmpty() && strays.get(place).total() > 0) {
      throw request.unfit(
          "has rows on %s that its sharding key puts on another shard, and the merge would leave them beside their new versions"
              .formatted(shard.server().config().url()),
          "Overwrite the table, which puts each row on its shard");
    }
    boolean readsDefaults =
        shard.target().stored().stream()
            .anyMatch(
                column ->
                    SqlToken.namesIn(key.expression()).contains(column)
                        && !request.columnNames().contains(column));
    if (readsDefaults
        && staged.isPresent()
        && !shard
            .server()
            .query(
                "SELECT 1 FROM %s WHERE %s != %s LIMIT 1"
                    .formatted(staged.get().sql(), key.place(), place),
                execution.cancellation())
            .isEmpty()) {
      throw request.unfit(
          "is sharded by a column whose default changes each time it is computed",
          "Feed the columns of " + key.expression());
    }
  }

  @Override
  public void close() {
    strays.forEach(MatchCount::close);
  }
}
