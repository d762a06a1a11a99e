package io.floe.gate.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.batch.BufferView;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

class KeySetTest {
  /** The ways in which keys come: each gives the key of a row. */
  private static List<LongUnaryOperator> orders(Random random) {
    long first = random.nextBoolean() ? random.nextLong() : -random.nextInt(200_000);
    return List.of(
        row -> first + row,
        row -> first - 3 * row,
        row -> first + row / 2 + (row / 5000 % 2) * 1_000_000,
        row -> first + random.nextInt(150_000),
        row -> first + row % 1024 * 1_000_003 + row / 4096,
        row -> random.nextInt(20) == 0 ? first + random.nextLong(row + 1) : first + row,
        row -> random.nextLong() << random.nextInt(64));
  }

  @Property(seed = "2", tries = 40)
  void keySetsAreExact(@ForAll long seed) {
    Random random = new Random(seed);
    List<LongUnaryOperator> orders = orders(random);
    Set<Long> expected = new HashSet<>();
    try (BufferAllocator allocator = new RootAllocator();
        LongKeySet numbers = new LongKeySet(allocator);
        BytesKeySet texts = new BytesKeySet(allocator)) {
      for (int pass = 0; pass < 3; pass++) {
        long[] keys =
            LongStream.range(0, random.nextInt(4) == 0 ? 140_000 : 3000)
                .map(orders.get(random.nextInt(orders.size())))
                .toArray();
        BitSet rows = new BitSet();
        rows.set(0, keys.length);
        random.ints(random.nextInt(2) * 50L, 0, keys.length).forEach(rows::clear);
        BitSet repeated = new BitSet();
        BitSet repeatedTexts = new BitSet();
        rows.stream()
            .forEach(
                row -> {
                  byte[] text =
                      (keys[row] + "x".repeat(keys[row] % 100_000 == 500 ? 300_000 : 0))
                          .getBytes(UTF_8);
                  repeated.set(row, !expected.add(keys[row]));
                  repeatedTexts.set(row, !texts.add(text, text.length));
                });

        assertThat(addAll(numbers, keys, rows, allocator)).isEqualTo(repeated);
        assertThat(repeatedTexts).isEqualTo(repeated);
      }
    }
  }

  @Example
  void theKeysOfASequenceCostNextToNothing() {
    try (BufferAllocator allocator = new RootAllocator(2 << 20);
        LongKeySet set = new LongKeySet(allocator)) {
      BitSet rows = new BitSet();
      rows.set(0, 50_000);
      // As two partitions give them, one with gaps.
      for (long start = 0; start < 2_000_000; start += 50_000) {
        assertThat(
                addAll(set, LongStream.range(start, start + 50_000).toArray(), rows, allocator)
                    .cardinality())
            .isZero();
        assertThat(
                addAll(
                        set,
                        LongStream.range(start, start + 50_000)
                            .map(row -> 9_000_000 + 3 * row)
                            .toArray(),
                        rows,
                        allocator)
                    .cardinality())
            .isZero();
      }
      assertThat(
              addAll(
                      set,
                      LongStream.range(0, 50_000).map(row -> 9_000_000 + row).toArray(),
                      rows,
                      allocator)
                  .cardinality())
          .isEqualTo(16_667);
    }
  }

  private static BitSet addAll(
      LongKeySet set, long[] keys, BitSet rows, BufferAllocator allocator) {
    try (ArrowBuf buffer = allocator.buffer((long) keys.length * Long.BYTES)) {
      BufferView span = BufferView.of(buffer);
      IntStream.range(0, keys.length).forEach(row -> span.setLong(row, keys[row]));
      return set.addAll(span, Long.BYTES, rows);
    }
  }
}
