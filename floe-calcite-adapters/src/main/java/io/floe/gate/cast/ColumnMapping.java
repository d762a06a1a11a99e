package io.floe.gate.cast;

import io.floe.batch.Violation;
import io.floe.config.DeclaredType;
import io.floe.config.Mask;
import io.floe.config.OutOfRange;
import io.floe.config.Schema;
import io.floe.config.ValueFormat;
import io.floe.config.option.Keywords;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Maps one column of the query to one of the target, with the entity's rules for it.
 *
 * @param target for a column that is dropped, only its name counts
 * @param targetType as ClickHouse writes it
 * @param input absent if the entity declares the column but the query does not supply it
 * @param nullValues the texts that stand for NULL
 */
public record ColumnMapping(
    Column target,
    String targetType,
    Optional<Input> input,
    Optional<Schema.Declared> declared,
    List<String> nullValues,
    OutOfRange outOfRange) {
  /**
   * A column of the query.
   *
   * @param source its name, if BY NAME took it for a column of another name
   * @param withheld when its value is kept out of the rejects, since it may be one that the entity
   *     masks
   */
  public record Input(int index, Column column, Optional<String> source, Withheld withheld) {
    public Input(int index, Column column, Optional<String> source) {
      this(index, column, source, Withheld.NEVER);
    }
  }

  /** When a rejected row does not show a value. */
  public enum Withheld {
    NEVER,
    IF_INVALID,
    ALWAYS
  }

  public String name() {
    return target.name();
  }

  /** The same for a query that has its input at that place. */
  public ColumnMapping at(int index) {
    return new ColumnMapping(
        target,
        targetType,
        input.map(given -> new Input(index, given.column, given.source, given.withheld)),
        declared,
        nullValues,
        outOfRange);
  }

  /** For the text of values that were cast before, at that place. */
  public ColumnMapping ofCastText(int index) {
    return new ColumnMapping(
        target,
        targetType,
        Optional.of(new Input(index, Column.text(name()), Optional.empty())),
        Optional.empty(),
        List.of(),
        OutOfRange.REJECT);
  }

  /**
   * With no mask, and for a column that is dropped into its declared type, of which the function
   * gives ClickHouse's name.
   */
  public ColumnMapping unmasked(Function<Column, String> typeName) {
    Column into = isWritten() ? target : new Column(name(), checkedType(), true);
    return new ColumnMapping(
        into,
        isWritten() ? targetType : typeName.apply(into),
        input,
        declared.map(column -> column.masked(Optional.empty())),
        nullValues,
        outOfRange);
  }

  /** The same into a column of text, with that mask in place of its own. */
  public ColumnMapping asText(Optional<Mask> mask) {
    Schema.Declared text =
        new Schema.Declared(
            name(),
            DeclaredType.STRING,
            true,
            declared.filter(Schema.Declared::trim).isPresent(),
            ValueFormat.PLAIN,
            Optional.empty(),
            mask);
    return new ColumnMapping(
        new Column(name(), ColumnType.TEXT, true),
        "String",
        input,
        Optional.of(text),
        nullValues,
        outOfRange);
  }

  /** Whether a value is cast as it stands, so that its source finds it by what the target holds. */
  public boolean takesValuesAsTheyAre() {
    return !format().reinterprets() && declared.filter(Schema.Declared::trim).isEmpty();
  }

  /**
   * Whether different numbers or times stay different, with no mask, rounding or clamp between
   * them.
   */
  public boolean keepsValuesApart() {
    ColumnType read = input.orElseThrow().column().type();
    ColumnType stored = target.type();
    boolean keepsDigits =
        read.kind() == ColumnType.Kind.INTEGER
            ? stored.kind() != ColumnType.Kind.FLOAT
            : read.kind() == stored.kind()
                && !read.equals(ColumnType.ANY_DECIMAL)
                && read.scale() <= stored.scale();
    return keepsDigits
        && takesValuesAsTheyAre()
        && mask().isEmpty()
        && (outOfRange == OutOfRange.REJECT || !RangeCast.isDated(stored));
  }

  public Optional<Mask> mask() {
    return declared.flatMap(Schema.Declared::mask);
  }

  public ValueFormat format() {
    return declared.map(Schema.Declared::format).orElse(ValueFormat.PLAIN);
  }

  public boolean isWritten() {
    return declared.filter(Schema.Declared::isDropped).isEmpty();
  }

  /**
   * Rules see a masked column as it is declared, since only its mask is cast to the target's type.
   */
  public ColumnType checkedType() {
    return mask().isPresent() ? Cast.typeOf(declared.orElseThrow().type()) : target.type();
  }

  public Violation broke(Function<String, Violation> rule) {
    return rule.apply(name()).from(input.flatMap(Input::source));
  }

  public void checkMaskFits() {
    if (mask().isEmpty() || !isWritten()) {
      return;
    }
    String sample = mask().get().apply(new byte[] {'1'}, 1);
    Cell cell = new Cell();
    cell.setText(String.valueOf(sample));
    if (sample == null
        ? !target.nullable()
        : Cast.to(target.type()).apply(cell) != CastOutcome.EXACT) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "The target's column %s cannot hold what the PII strategy %s gives"
              .formatted(name(), Keywords.of(mask().get().strategy())),
          "Make the column "
              + (sample == null ? "Nullable" : "a String")
              + ", or choose another strategy");
    }
  }
}
