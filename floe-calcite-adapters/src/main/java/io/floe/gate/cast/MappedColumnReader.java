package io.floe.gate.cast;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.Batch;
import io.floe.batch.CellReader;
import io.floe.batch.VectorEncoding;
import io.floe.config.DeclaredType;
import io.floe.config.Schema;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.ColumnType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Reads one mapped column of a batch: it trims each value, applies {@code null_values}, and casts
 * it.
 */
public final class MappedColumnReader {
  private final ColumnMapping mapping;
  private final CellReader reader;
  private final boolean keepsSpelling;
  private final boolean trims;
  private final ZoneId zone;
  private final boolean needsWallClock;
  private final boolean isInstant;
  private final byte[][] nullValues;
  private final Optional<Cast> notation;
  private final byte[][] nullValuesOfAnyType;
  private final FormatCast format;
  private final Cast cast;
  private final Optional<Cast> outOfRange;
  private final Cell scratch = new Cell();

  MappedColumnReader(ColumnMapping mapping, Batch batch) {
    ColumnMapping.Input input = mapping.input().orElseThrow();
    ColumnType type = mapping.checkedType();
    Cast last = Cast.to(type, input.column().type(), input.column().zone());
    this.mapping = mapping;
    this.reader = new CellReader(input.column().type(), batch.vectors().get(input.index()));
    this.zone = input.column().zone();
    this.needsWallClock = input.column().instants() && !zone.equals(ZoneOffset.UTC);
    this.isInstant = input.column().instants() && !needsWallClock;
    this.keepsSpelling =
        !needsWallClock
            && mapping
                .declared()
                .map(column -> column.type() == DeclaredType.STRING)
                .orElse(type.isBytes() && !type.isVariant());
    this.trims = mapping.declared().filter(Schema.Declared::trim).isPresent();
    this.nullValues = bytesOf(mapping.nullValues());
    this.nullValuesOfAnyType = bytesOf(mapping.format().nullValues());
    this.format = new FormatCast(mapping.format());
    Cast declared =
        mapping.declared().map(column -> Cast.to(column.type(), type).andThen(last)).orElse(last);
    this.notation =
        NotationCasts.before(
            input.column().type(),
            NotationCasts.isNumber(type)
                ? type
                : mapping.declared().map(column -> Cast.typeOf(column.type())).orElse(type));
    Cast formatted = mapping.format().reinterprets() ? format.andThen(declared) : declared;
    this.cast = notation.map(first -> first.andThen(formatted)).orElse(formatted);
    this.outOfRange = RangeCast.of(mapping, zone).map(format::andThen);
  }

  /** Whether every value would come out as the bytes that it came as. */
  boolean changesNothing() {
    ColumnType type = mapping.target().type();
    return keepsSpelling
        && !reader.hasMarks()
        && !trims
        && nullValues.length == 0
        && nullValuesOfAnyType.length == 0
        && mapping.mask().isEmpty()
        && type.isBytes()
        && type.isPlain()
        && !mapping.input().orElseThrow().column().type().isMixed()
        && !type.isFixedText();
  }

  /** Whether that value of a vector of longs would be cast exactly. */
  boolean fits(long carried) {
    reader.readLong(carried, scratch);
    return cast.apply(scratch) == CastOutcome.EXACT;
  }

  /** Leaves NULL in the cell if the cast fails. */
  CastOutcome read(int row, Cell cell) {
    VectorEncoding.Mark mark = reader.markOf(row);
    if (mark != VectorEncoding.Mark.USABLE) {
      cell.setNull();
      return mark == VectorEncoding.Mark.UNDECIDED ? CastOutcome.UNDECIDED : CastOutcome.FAILED;
    }
    readUncast(row, cell);
    CastOutcome outcome = cell.form() == Cell.Form.NULL ? CastOutcome.EXACT : cast.apply(cell);
    if (outcome == CastOutcome.FAILED && outOfRange.isPresent()) {
      readUncast(row, cell);
      outcome = outOfRange.get().apply(cell);
    }
    if (outcome.failed()) {
      cell.setNull();
    }
    return outcome;
  }

  /** Why the value failed its cast, in words that hold none of it. */
  public String reason(int row) {
    if (reader.markOf(row) != VectorEncoding.Mark.USABLE) {
      return CastReasons.ofMark(reader.markOf(row), mapping);
    }
    Cell cell = new Cell();
    readUncast(row, cell);
    notation.ifPresent(first -> first.apply(cell));
    return format.apply(cell).failed() ? format.reason() : CastReasons.of(cell, mapping, zone);
  }

  /** Bits that go into a number are shown as that number, which loads as the same again. */
  void readAsShown(int row, Cell cell) {
    readAsWritten(row, cell);
    if (cell.form() == Cell.Form.TEXT) {
      notation.ifPresent(first -> first.apply(cell));
    }
  }

  private void readUncast(int row, Cell cell) {
    // A value that its own type cannot express is cast as it stands, and mostly fails.
    if (keepsSpelling) {
      readAsWritten(row, cell);
    } else {
      reader.read(row, cell);
    }
    if (needsWallClock) {
      cell.showIn(zone);
    }
    if (cell.form() == Cell.Form.TEXT) {
      clean(row, cell);
    }
    if (nullValuesOfAnyType.length > 0
        && cell.form() != Cell.Form.NULL
        && standsForNull(row, cell)) {
      cell.setNull();
    }
  }

  /**
   * Reads an instant as its zone's clocks show it. Returns false if the column holds no instants
   * with a zone, or the value is invalid.
   */
  boolean readWallClock(int row, Cell cell) {
    boolean found = needsWallClock && reader.read(row, cell);
    if (found) {
      cell.showIn(zone);
    }
    return found;
  }

  /** An instant that came as a number gets the text that its source would have written. */
  void readAsWritten(int row, Cell cell) {
    reader.readRaw(row, cell);
    if (isInstant && cell.form() == Cell.Form.TIMESTAMP) {
      cell.setText(CellText.of(cell) + Cell.UTC_OFFSET);
    }
  }

  private void clean(int row, Cell cell) {
    if (trims) {
      cell.trim();
    }
    if (isAmong(nullValues, cell) && !isTypedValue(row)) {
      cell.setNull();
    }
  }

  /** By the text that its source wrote, and by the one that this driver shows. */
  private boolean standsForNull(int row, Cell cell) {
    if (cell.form() == Cell.Form.TEXT || cell.form() == Cell.Form.BINARY) {
      return isAmong(nullValuesOfAnyType, cell);
    }
    reader.readRaw(row, scratch);
    return (scratch.form() == Cell.Form.TEXT && isAmong(nullValuesOfAnyType, scratch))
        || mapping.format().nullValues().contains(CellText.of(cell));
  }

  private static boolean isAmong(byte[][] texts, Cell cell) {
    for (byte[] text : texts) {
      if (Arrays.equals(text, 0, text.length, cell.bytes(), 0, cell.length())) {
        return true;
      }
    }
    return false;
  }

  private static byte[][] bytesOf(List<String> texts) {
    return texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  /** Whether the value is a number or a date that is only encoded as text. */
  private boolean isTypedValue(int row) {
    return reader.read(row, scratch) && scratch.form() != Cell.Form.TEXT;
  }
}
