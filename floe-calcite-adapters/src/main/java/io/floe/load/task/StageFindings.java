package io.floe.load.task;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * What a load has learnt while it staged its rows, besides their counts.
 *
 * @param partitionsWithKeys for an overwrite of partitions, those of the target that hold one of
 *     its keys
 * @param outstanding by the id of each part of the outstanding rejects that it has learnt of
 */
public record StageFindings(Set<String> partitionsWithKeys, Map<String, Sightings> outstanding) {
  /**
   * Places in a part, as the words of two bit sets.
   *
   * @param met the keys that the gate has judged again
   * @param absent the keys that the source was found to lack
   */
  public record Sightings(List<Long> met, List<Long> absent) {
    public static Sightings of(BitSet met, BitSet absent) {
      return new Sightings(Longs.asList(met.toLongArray()), Longs.asList(absent.toLongArray()));
    }

    /** Those that are outstanding no longer. */
    public BitSet resolved() {
      return combined(met, absent, BitSet::or);
    }

    /** A key is absent only if each range lacks it. */
    Sightings plus(Sightings other) {
      return of(combined(met, other.met, BitSet::or), combined(absent, other.absent, BitSet::and));
    }

    private static BitSet combined(
        List<Long> first, List<Long> second, BiConsumer<BitSet, BitSet> operation) {
      BitSet bits = BitSet.valueOf(Longs.toArray(first));
      operation.accept(bits, BitSet.valueOf(Longs.toArray(second)));
      return bits;
    }
  }

  /** With those of another range. */
  public StageFindings plus(StageFindings other) {
    Map<String, Sightings> both = new HashMap<>(outstanding);
    other.outstanding.forEach((part, seen) -> both.merge(part, seen, Sightings::plus));
    return new StageFindings(
        Set.copyOf(Sets.union(partitionsWithKeys, other.partitionsWithKeys)), both);
  }
}
