package io.floe.gate.cast;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.TargetCells;
import io.floe.batch.TargetVectors;
import io.floe.batch.Vectors;
import io.floe.config.Mask;
import io.floe.type.Cell;
import io.floe.type.CellOrder;
import io.floe.type.ColumnValues;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;

/** One column of a batch, cast to its target's type and masked. A value that failed is NULL. */
public final class ColumnCast {
  private final ColumnMapping mapping;
  private final Optional<MappedColumnReader> reader;
  private final FieldVector vector;
  private final BitSet nulls = new BitSet();
  private final int rows;
  private final Map<CastOutcome, BitSet> outcomes = new EnumMap<>(CastOutcome.class);

  /** The vector is borrowed from the batch, or is given to the builder. */
  ColumnCast(ColumnMapping mapping, Batch batch, BatchBuilder owner, BufferAllocator allocator) {

    this.mapping = mapping;
    this.rows = batch.rows();
    this.reader = mapping.input().map(input -> new MappedColumnReader(mapping, batch));
    FieldVector source =
        mapping.input().map(input -> batch.vectors().get(input.index())).orElse(null);
    if (source instanceof VarBinaryVector && reader.orElseThrow().changesNothing()) {
      vector = source;
      nulls.or(Vectors.nulls(source));
      return;
    }
    vector = owner.add(TargetVectors.field(mapping.target()).createVector(allocator));
    if (source != null && BulkCast.fill(mapping, reader.orElseThrow(), source, vector)) {
      nulls.or(Vectors.nulls(source));
      return;
    }
    TargetVectors.Store store =
        TargetVectors.allocate(mapping.target().type(), vector, batch.rows());
    reader.ifPresentOrElse(
        values -> fill(values, mapping.mask().isPresent() ? masking(store) : store),
        () -> nulls.set(0, batch.rows()));
    vector.setValueCount(batch.rows());
  }

  /** Casts those columns of a batch. New vectors go to the owner. */
  public static List<ColumnCast> of(
      List<ColumnMapping> mappings, Batch batch, BatchBuilder owner, BufferAllocator allocator) {
    return mappings.stream()
        .map(mapping -> new ColumnCast(mapping, batch, owner, allocator))
        .toList();
  }

  public static BitSet rowsWithoutNull(List<ColumnCast> parts, int rows) {
    BitSet whole = new BitSet(rows);
    whole.set(0, rows);
    parts.forEach(part -> whole.andNot(part.nulls));
    return whole;
  }

  public ColumnMapping mapping() {
    return mapping;
  }

  public Optional<MappedColumnReader> reader() {
    return reader;
  }

  public FieldVector vector() {
    return vector;
  }

  /** The rows that are NULL before any mask. */
  public BitSet nulls() {
    return nulls;
  }

  /** The rows whose cast had that outcome. Exact ones are not recorded. */
  public BitSet rowsThat(CastOutcome outcome) {
    return outcomes.computeIfAbsent(outcome, absent -> new BitSet());
  }

  void fail(int row) {
    rowsThat(CastOutcome.FAILED).set(row);
    nulls.set(row);
  }

  /** The values before any mask. */
  public ColumnValues cells() {
    return mapping.mask().isPresent() && reader.isPresent()
        ? reader.get()::read
        : new TargetCells(mapping.target().type(), vector);
  }

  /** The rows whose value is above the bound, for a side of 1, or below it, for -1. */
  public BitSet rowsBeyond(Cell bound, int side) {
    ColumnValues values = cells();
    Cell cell = new Cell();
    BitSet found = new BitSet(rows);
    for (int row = nulls.nextClearBit(0); row < rows; row = nulls.nextClearBit(row + 1)) {
      values.read(row, cell);
      if (Integer.signum(CellOrder.compare(cell, bound)) == side) {
        found.set(row);
      }
    }
    return found;
  }

  private void fill(MappedColumnReader values, TargetVectors.Store store) {
    Cell cell = new Cell();
    for (int row = 0; row < rows; row++) {
      CastOutcome outcome = values.read(row, cell);
      if (outcome != CastOutcome.EXACT) {
        rowsThat(outcome).set(row);
      }
      if (cell.form() == Cell.Form.NULL) {
        nulls.set(row);
      } else {
        store.put(row, cell);
      }
    }
  }

  private TargetVectors.Store masking(TargetVectors.Store store) {
    Mask mask = mapping.mask().orElseThrow();
    Cast cast = Cast.to(mapping.target().type());
    return (row, cell) -> {
      String masked = mask.apply(cell.bytes(), cell.length());
      if (masked == null) {
        return;
      }
      cell.setText(masked);
      if (cast.apply(cell) == CastOutcome.EXACT) {
        store.put(row, cell);
      } else {
        fail(row);
      }
    };
  }
}
