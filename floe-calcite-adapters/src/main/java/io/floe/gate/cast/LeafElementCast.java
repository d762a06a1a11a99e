package io.floe.gate.cast;

import com.fasterxml.jackson.core.JsonToken;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.JsonText;
import io.floe.type.NumberText;
import io.floe.type.Packer;
import io.floe.type.Storage;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Casts the elements of an array, a map or a tuple that are not nested themselves. */
final class LeafElementCast implements ElementCast {
  private final Column column;
  private final Packer packer;
  private final Cast cast;
  private final boolean isWhole;
  private final boolean hasNotation;
  private final @Nullable JsonCast document;
  private final Cell value = new Cell();

  LeafElementCast(Column column, ZoneId zone, Packer packer, Optional<Cast> notation) {
    this.hasNotation = notation.isPresent();
    ColumnType type = column.type();
    this.column = column;
    this.packer = packer;
    Cast plain = Cast.to(type, zone);
    this.cast = notation.map(first -> first.andThen(plain)).orElse(plain);
    this.isWhole =
        type.kind() == ColumnType.Kind.BOOLEAN
            || type.kind() == ColumnType.Kind.INTEGER
            || type.storage() instanceof Storage.WideInteger;
    this.document = type.storage() instanceof Storage.Json json ? new JsonCast(json, zone) : null;
  }

  @Override
  public CastOutcome addJson(JsonText json) {
    JsonToken token = json.token();
    if (token.isStructStart()) {
      return document == null ? CastOutcome.FAILED : add(document.read(json, value), value);
    }
    if (token == JsonToken.VALUE_NULL) {
      value.setNull();
    } else if (token.isBoolean()) {
      value.setBoolean(token == JsonToken.VALUE_TRUE);
    } else {
      value.setText(json.text());
    }
    return token.isNumeric() ? addWord(value) : addText(value);
  }

  /** As a number, 7.00 is whole; as text it would not be. PostgreSQL's booleans are t and f. */
  @Override
  public CastOutcome addWord(Cell cell) {
    if (hasNotation) {
      return addText(cell);
    }
    // As text it would count as a Float64, which may be rounded. The float -0 is no integer.

    if (column.type().equals(ColumnType.FLOAT32) && !NumberText.parseSpecialFloat(cell)) {
      NumberText.parseInteger(cell);
    }
    if (isWhole
        && !NumberText.parseDecimal(cell)
        && cell.length() == 1
        && (cell.bytes()[0] == 't' || cell.bytes()[0] == 'f')) {
      cell.setBoolean(cell.bytes()[0] == 't');
    }
    return addText(cell);
  }

  @Override
  public CastOutcome addText(Cell cell) {
    return add(
        cell.form() == Cell.Form.NULL ? CastOutcome.exactIf(column.nullable()) : cast.apply(cell),
        cell);
  }

  private CastOutcome add(CastOutcome outcome, Cell cell) {
    if (!outcome.failed()) {
      if (column.type().isFixedText()) {
        cell.dropPadding();
      }
      packer.add(cell);
    }
    return outcome;
  }
}
