package io.floe.gate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.RowSelection;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.key.KeyIndex;
import io.floe.gate.rule.CastBatch;
import io.floe.gate.rule.Contract;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.ColumnValues;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * The primary key of each row of a batch, in the target's types. It must not outlive the batch.
 *
 * @param usable the rows in which no part is NULL
 */
public record KeyColumns(List<ColumnCast> parts, BitSet usable) {
  public static KeyColumns of(Contract contract, CastBatch batch) {
    List<ColumnCast> parts =
        contract.mappingsOf(contract.schema().primaryKey()).stream()
            .map(mapping -> batch.columns().get(contract.mappings().indexOf(mapping)))
            .toList();
    return new KeyColumns(parts, ColumnCast.rowsWithoutNull(parts, batch.asRead().rows()));
  }

  /** Casts them as the gate does, and hands them to the function. */
  public static <T> T cast(
      List<ColumnMapping> key,
      Batch batch,
      BufferAllocator allocator,
      Function<KeyColumns, T> use) {
    try (BatchBuilder scratch = new BatchBuilder()) {
      List<ColumnCast> parts = ColumnCast.of(key, batch, scratch, allocator);
      return use.apply(new KeyColumns(parts, ColumnCast.rowsWithoutNull(parts, batch.rows())));
    }
  }

  /**
   * A row of {@link #textOf}, for a batch of text columns. Its values are null if it is of another
   * key.
   */
  public static @Nullable Object[] rowOf(@Nullable Map<String, String> text, List<String> key) {
    return text == null || !text.keySet().equals(Set.copyOf(key))
        ? new Object[key.size()]
        : key.stream()
            .map(column -> requireNonNull(text.get(column)).getBytes(ISO_8859_1))
            .toArray();
  }

  public BitSet rowsIn(KeyIndex index) {
    return index.findAmong(vectors(), usable);
  }

  /** Takes usable rows only. */
  public void addTo(KeyIndex index, BitSet rows) {
    index.addAll(vectors(), rows);
  }

  /** Hands over the usable keys among those rows as a batch, if there are any. */
  public void send(BitSet rows, Consumer<Batch> receiver) {
    BitSet wanted = (BitSet) rows.clone();
    wanted.and(usable);
    if (wanted.isEmpty()) {
      return;
    }
    RowSelection selection = new RowSelection(wanted);
    try (BatchBuilder builder = new BatchBuilder()) {
      vectors().forEach(vector -> builder.addRows(vector, selection));
      try (Batch keys = builder.finish(selection.count())) {
        receiver.accept(keys);
      }
    }
  }

  /**
   * Gives a row's key as text, in which each byte is one character so that any bytes come back.
   * Null if it is not usable, or must not be stored.
   */
  IntFunction<@Nullable Map<String, String>> textOf() {
    boolean isWithheld =
        parts.stream()
            .flatMap(part -> part.mapping().input().stream())
            .anyMatch(input -> input.withheld() == ColumnMapping.Withheld.ALWAYS);
    List<ColumnValues> values = parts.stream().map(ColumnCast::cells).toList();
    Cell cell = new Cell();
    return row -> {
      if (parts.isEmpty() || isWithheld || !usable.get(row)) {
        return null;
      }
      Map<String, String> text = new LinkedHashMap<>();
      for (int part = 0; part < parts.size(); part++) {
        values.get(part).read(row, cell);
        text.put(
            parts.get(part).mapping().name(),
            cell.form() == Cell.Form.TEXT
                ? new String(cell.bytes(), 0, cell.length(), ISO_8859_1)
                : requireNonNull(CellText.of(cell)));
      }
      return text;
    };
  }

  private List<FieldVector> vectors() {
    return parts.stream().map(ColumnCast::vector).toList();
  }
}
