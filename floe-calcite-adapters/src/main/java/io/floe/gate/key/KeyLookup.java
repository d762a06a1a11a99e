package io.floe.gate.key;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.RowSelection;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.cast.ColumnMapping;
import io.floe.type.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/**
 * Finds the rows of each batch whose values in some columns already exist in the target. It can be
 * shown batches ahead, to ask for all of them at once.
 */
public final class KeyLookup implements AutoCloseable {
  private final List<ColumnMapping> mappings;
  private final int keyParts;
  private final TargetKeys target;
  private final BufferAllocator allocator;
  private final List<Column> columns;
  private final List<RowSelection> asked = new ArrayList<>();
  private final List<Batch> keys = new ArrayList<>();
  private final Queue<BitSet> answers = new ArrayDeque<>();

  /**
   * A row is never found if it has a NULL in one of the first {@code keyParts} columns. In the
   * others NULL equals NULL.
   */
  public KeyLookup(
      List<ColumnMapping> mappings, int keyParts, TargetKeys target, BufferAllocator allocator) {
    this.mappings = mappings;
    this.keyParts = keyParts;
    this.target = target;
    this.allocator = allocator;
    this.columns = mappings.stream().map(ColumnMapping::target).toList();
  }

  /** Takes the next batch's keys. Returns whether the target must be asked about any. */
  boolean lookAhead(Batch input) {
    if (target.isEmpty()) {
      return false;
    }
    try (BatchBuilder scratch = new BatchBuilder();
        BatchBuilder chosen = new BatchBuilder()) {
      List<ColumnCast> parts = ColumnCast.of(mappings, input, scratch, allocator);
      RowSelection rows = new RowSelection(candidates(parts, input.rows()));
      parts.forEach(part -> chosen.addRows(part.vector(), rows));
      asked.add(rows);
      keys.add(chosen.finish(rows.count()));
      return rows.count() > 0;
    }
  }

  /** The batch's rows that the target has. Call it once for each batch, in order. */
  public BitSet rowsInTarget(Batch input) {
    if (target.isEmpty()) {
      return new BitSet();
    }
    if (answers.isEmpty()) {
      if (asked.isEmpty()) {
        lookAhead(input);
      }
      ask();
    }
    return answers.remove();
  }

  @Override
  public void close() {
    keys.forEach(Batch::close);
    keys.clear();
    asked.clear();
  }

  private void ask() {
    List<Batch> some = keys.stream().filter(batch -> batch.rows() > 0).toList();
    BitSet found = some.isEmpty() ? new BitSet() : target.findAmong(columns, some);
    int first = 0;
    for (RowSelection rows : asked) {
      answers.add(rows.rowsAt(found.get(first, first + rows.count())));
      first += rows.count();
    }
    close();
  }

  private BitSet candidates(List<ColumnCast> parts, int rows) {
    BitSet candidates =
        ColumnCast.rowsWithoutNull(
            IntStream.range(0, parts.size())
                .filter(part -> part < keyParts || !columns.get(part).nullable())
                .mapToObj(parts::get)
                .toList(),
            rows);
    for (ColumnCast part : parts) {
      target
          .ceiling(part.mapping().target())
          .ifPresent(ceiling -> candidates.andNot(part.rowsBeyond(ceiling, 1)));
    }
    return candidates;
  }
}
