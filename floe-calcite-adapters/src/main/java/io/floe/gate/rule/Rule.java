package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.gate.key.KeyLookup;
import io.floe.gate.key.TargetKeys;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;

/** One of the rules that a load's rows are held to. {@link Rules} lists them. */
public interface Rule {
  /** As its violations and the reports give it, such as {@code not_null}. */
  String name();

  /** What a row's errors may list for it, which EXPLAIN shows. */
  List<Violation> violations();

  Judge start(Context context);

  /**
   * What a rule may use during a load.
   *
   * @param targetKeys asks ClickHouse, since the gate does no I/O of its own
   * @param constraints likewise; absent if the target has no rule of its own
   * @param tally of the batches before the one that is being judged
   */
  record Context(
      TargetKeys targetKeys,
      Optional<TargetConstraints> constraints,
      Tally tally,
      BufferAllocator allocator) {}

  /** Applies a rule to one load's batches, in their order. */
  @FunctionalInterface
  interface Judge extends AutoCloseable {
    /** Adds the rows that break the rule to what the earlier rules found. */
    void judge(CastBatch batch, Findings findings);

    /** Its questions to ClickHouse, which the gate asks for many batches at once. */
    default List<KeyLookup> lookups() {
      return List.of();
    }

    /** Comes once a batch is counted and its rejects are kept. It throws to abort the load. */
    default void afterBatch() {}

    /** Comes after the last batch, before publication. It throws to abort the load. */
    default void finish() {}

    @Override
    default void close() {}
  }
}
