package io.floe.gate.cast;

import com.google.common.collect.Lists;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.JsonText;
import io.floe.type.Packer;
import io.floe.type.Storage;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Casts an array, a map or a tuple, from JSON or PostgreSQL's array text. None can be NULL:
 * ClickHouse would store an empty one instead.
 */
final class NestedElementCast implements ElementCast {
  private final Storage.Nested type;
  private final List<ElementCast> parts;
  private final Packer packer;
  private final Cell text = new Cell();

  /** The parts of a map are its key and its value. */
  NestedElementCast(Storage.Nested type, List<ElementCast> parts, Packer packer) {
    this.type = type;
    this.parts = parts;
    this.packer = packer;
  }

  @Override
  public CastOutcome addText(Cell cell) {
    if (cell.form() == Cell.Form.NULL) {
      return CastOutcome.FAILED;
    }
    if (!type.geometry().isEmpty()) {
      GeoText.toJson(cell, type.geometry());
    } else if (type.shape() == Storage.Shape.ARRAY) {
      ArrayLiteral array = new ArrayLiteral(cell);
      if (array.isAtArray()) {
        CastOutcome outcome = addArray(array);
        return outcome.failed() || array.isAtEnd() ? outcome : CastOutcome.FAILED;
      }
    }
    return JsonText.read(
        cell, json -> addJson(json).and(CastOutcome.exactIf(!json.next())), CastOutcome.FAILED);
  }

  @Override
  public CastOutcome addJson(JsonText json) {
    return switch (json.token()) {
      case START_ARRAY ->
          type.shape() == Storage.Shape.MAP ? CastOutcome.FAILED : addByPosition(json);
      case START_OBJECT ->
          switch (type.shape()) {
            case MAP -> addEntries(json);
            case NAMED_TUPLE -> addByName(json);
            case ARRAY, TUPLE, VARIANT -> CastOutcome.FAILED;
          };
      case VALUE_STRING -> {
        text.setText(json.text());
        yield type.geometry().isEmpty() ? CastOutcome.FAILED : addText(text);
      }
      default -> CastOutcome.FAILED;
    };
  }

  @Override
  public CastOutcome addArray(ArrayLiteral array) {
    if (type.shape() != Storage.Shape.ARRAY || !array.skip('{')) {
      return CastOutcome.FAILED;
    }
    ElementCast element = parts.get(0);
    int list = packer.beginList();
    int count = 0;
    CastOutcome outcome = CastOutcome.EXACT;
    for (; !outcome.failed() && !array.skip('}'); count++) {
      outcome =
          outcome.and(
              count > 0 && !array.skip(',') ? CastOutcome.FAILED : array.addNext(element, text));
    }
    packer.endList(list, count);
    return outcome;
  }

  private CastOutcome addByPosition(JsonText json) {
    boolean isArray = type.shape() == Storage.Shape.ARRAY;
    int list = packer.beginList();
    int count = 0;
    CastOutcome outcome = CastOutcome.EXACT;
    for (; !outcome.failed() && json.next(); count++) {
      int part = isArray ? 0 : count;
      outcome =
          outcome.and(part < parts.size() ? parts.get(part).addJson(json) : CastOutcome.FAILED);
    }
    packer.endList(list, count);
    return outcome.and(CastOutcome.exactIf(isArray || count == parts.size()));
  }

  /** ClickHouse would keep a repeated key, and find only its first value. */
  private CastOutcome addEntries(JsonText json) {
    int list = packer.beginList();
    Set<ByteBuffer> keys = new HashSet<>();
    CastOutcome outcome = CastOutcome.EXACT;
    while (!outcome.failed() && json.next()) {
      packer.endList(packer.beginList(), 2);
      int start = packer.size();
      text.setText(json.text());
      outcome = outcome.and(parts.get(0).addText(text));
      ByteBuffer key = packer.cut(start);
      packer.add(key);
      json.next();
      outcome = outcome.and(keys.add(key) ? parts.get(1).addJson(json) : CastOutcome.FAILED);
    }
    packer.endList(list, keys.size());
    return outcome;
  }

  /** Each member must come once, in any order. */
  private CastOutcome addByName(JsonText json) {
    List<String> names = Lists.transform(type.parts(), Column::name);
    packer.endList(packer.beginList(), parts.size());
    int start = packer.size();
    Map<Integer, ByteBuffer> members = new TreeMap<>();
    CastOutcome outcome = CastOutcome.EXACT;
    while (!outcome.failed() && json.next()) {
      int part = names.indexOf(json.text());
      json.next();
      outcome =
          outcome.and(
              part < 0 || members.containsKey(part)
                  ? CastOutcome.FAILED
                  : parts.get(part).addJson(json));
      members.put(part, packer.cut(start));
    }
    members.values().forEach(packer::add);
    return outcome.and(CastOutcome.exactIf(members.size() == parts.size()));
  }
}
