package io.floe.gate;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.key.KeyIndex;
import io.floe.gate.key.KeyLookahead;
import io.floe.gate.key.KeyLookup;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Tally;
import io.floe.type.Cell;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/**
 * Finds the rows that an incremental load has read before, ahead of the gate.
 *
 * @param watermark the target's name for that column
 */
public record IncrementalFilter(Contract contract, String watermark, BufferAllocator allocator) {
  /**
   * The rows before the start, which a source may have failed to leave out. One whose watermark is
   * NULL or invalid is not among them.
   */
  public BitSet rowsBefore(Cell start, Batch batch) {
    try (BatchBuilder scratch = new BatchBuilder()) {
      return ColumnCast.of(contract.mappingsOf(List.of(watermark)), batch, scratch, allocator)
          .get(0)
          .rowsBeyond(start, -1);
    }
  }

  /**
   * Without the rows that the target has, by their primary key and watermark. A row that has
   * changed since, or a second one with that key, goes on to the gate as a duplicate.
   */
  public BatchStream notIn(TargetKeys target, Tally tally, BatchStream input) {
    List<String> key = contract.schema().primaryKey();
    Cleanup resources = new Cleanup();
    KeyIndex seen = resources.own(new KeyIndex(allocator));
    KeyLookup lookup =
        resources.own(
            new KeyLookup(
                contract.mappingsOf(
                    Stream.concat(key.stream(), Stream.of(watermark)).distinct().toList()),
                key.size(),
                target,
                allocator));
    return new FilteredStream(
        resources.own(new KeyLookahead(input, List.of(lookup), allocator)),
        batch -> {
          BitSet reread = lookup.rowsInTarget(batch);
          try (BatchBuilder scratch = new BatchBuilder()) {
            if (!reread.isEmpty()) {
              reread.andNot(
                  seen.addAll(
                      Lists.transform(
                          ColumnCast.of(contract.mappingsOf(key), batch, scratch, allocator),
                          ColumnCast::vector),
                      reread));
            }
          }
          tally.addPassedOver(reread.cardinality());
          return reread;
        },
        resources);
  }
}
