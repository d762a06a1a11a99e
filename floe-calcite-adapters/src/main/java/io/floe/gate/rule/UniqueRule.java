package io.floe.gate.rule;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.Violation;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.key.KeyIndex;
import io.floe.gate.key.KeyLookup;
import io.floe.gate.key.TargetKeys;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** One uniqueness rule over a whole load. The first row takes a key, even if it is rejected. */
public final class UniqueRule implements AutoCloseable {
  private final List<String> names;
  private final Violation violation;
  private final Tally tally;
  private final List<Integer> positions;
  private final KeyIndex seen;
  private final KeyLookup lookup;

  public UniqueRule(
      Contract contract,
      List<String> names,
      TargetKeys target,
      Tally tally,
      BufferAllocator allocator) {
    this.names = names;
    this.positions = contract.positionsOf(names);
    this.violation =
        names.size() == 1
            ? contract.mappings().get(positions.get(0)).broke(name -> Violation.unique(names))
            : Violation.unique(names);
    this.tally = tally;
    this.seen = new KeyIndex(allocator);
    this.lookup = new KeyLookup(contract.mappingsOf(names), names.size(), target, allocator);
  }

  public List<String> names() {
    return names;
  }

  public Violation violation() {
    return violation;
  }

  public KeyLookup lookup() {
    return lookup;
  }

  /** The rows whose key came earlier or stands in the target. A key with a NULL is exempt. */
  public BitSet duplicates(Batch input, List<ColumnCast> casts) {
    List<ColumnCast> parts = positions.stream().map(casts::get).toList();
    BitSet duplicates =
        seen.addAll(
            Lists.transform(parts, ColumnCast::vector),
            ColumnCast.rowsWithoutNull(parts, input.rows()));
    BitSet found = lookup.rowsInTarget(input);
    found.andNot(duplicates);
    tally.addInTarget(names, found.cardinality());
    duplicates.or(found);
    return duplicates;
  }

  @Override
  public void close() {
    seen.close();
    lookup.close();
  }
}
