package io.floe.gate;

import com.google.common.collect.Lists;
import io.floe.batch.Cell;
import io.floe.batch.Column;
import io.floe.batch.JsonText;
import io.floe.batch.Packer;
import io.floe.batch.Storage;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** An array, a map or a tuple. None can be NULL: ClickHouse would store an empty one instead. */
final class NestedElement implements Element {
  private final Storage.Nested type;
  private final List<Element> parts;
  private final Packer packer;
  private final Cell text = new Cell();

  /** The parts of a map are its key and its value. */
  NestedElement(Storage.Nested type, List<Element> parts, Packer packer) {
    this.type = type;
    this.parts = parts;
    this.packer = packer;
  }

  @Override
  public Fit addText(Cell cell) {
    if (cell.form() == Cell.Form.NULL) {
      return Fit.FAILED;
    }
    if (type.shape() == Storage.Shape.ARRAY) {
      PostgresArray array = new PostgresArray(cell);
      if (array.isAtArray()) {
        Fit fit = addArray(array);
        return fit.failed() || array.isAtEnd() ? fit : Fit.FAILED;
      }
    }
    return JsonText.read(cell, json -> addJson(json).and(Fit.exactIf(!json.next())), Fit.FAILED);
  }

  @Override
  public Fit addJson(JsonText json) {
    return switch (json.token()) {
      case START_ARRAY -> type.shape() == Storage.Shape.MAP ? Fit.FAILED : addByPosition(json);
      case START_OBJECT ->
          switch (type.shape()) {
            case MAP -> addEntries(json);
            case NAMED_TUPLE -> addByName(json);
            case ARRAY, TUPLE -> Fit.FAILED;
          };
      default -> Fit.FAILED;
    };
  }

  @Override
  public Fit addArray(PostgresArray array) {
    if (type.shape() != Storage.Shape.ARRAY || !array.skip('{')) {
      return Fit.FAILED;
    }
    Element element = parts.get(0);
    int list = packer.beginList();
    int count = 0;
    Fit fit = Fit.EXACT;
    for (; !fit.failed() && !array.skip('}'); count++) {
      fit = fit.and(count > 0 && !array.skip(',') ? Fit.FAILED : array.addNext(element, text));
    }
    packer.endList(list, count);
    return fit;
  }

  private Fit addByPosition(JsonText json) {
    boolean isArray = type.shape() == Storage.Shape.ARRAY;
    int list = packer.beginList();
    int count = 0;
    Fit fit = Fit.EXACT;
    for (; !fit.failed() && json.next(); count++) {
      int part = isArray ? 0 : count;
      fit = fit.and(part < parts.size() ? parts.get(part).addJson(json) : Fit.FAILED);
    }
    packer.endList(list, count);
    return fit.and(Fit.exactIf(isArray || count == parts.size()));
  }

  /** ClickHouse would keep a repeated key, and find only its first value. */
  private Fit addEntries(JsonText json) {
    int list = packer.beginList();
    Set<ByteBuffer> keys = new HashSet<>();
    Fit fit = Fit.EXACT;
    while (!fit.failed() && json.next()) {
      packer.endList(packer.beginList(), 2);
      int start = packer.size();
      text.setText(json.text());
      fit = fit.and(parts.get(0).addText(text));
      ByteBuffer key = packer.cut(start);
      packer.add(key);
      json.next();
      fit = fit.and(keys.add(key) ? parts.get(1).addJson(json) : Fit.FAILED);
    }
    packer.endList(list, keys.size());
    return fit;
  }

  /** Each member must come once, in any order. */
  private Fit addByName(JsonText json) {
    List<String> names = Lists.transform(type.parts(), Column::name);
    packer.endList(packer.beginList(), parts.size());
    int start = packer.size();
    Map<Integer, ByteBuffer> members = new TreeMap<>();
    Fit fit = Fit.EXACT;
    while (!fit.failed() && json.next()) {
      int part = names.indexOf(json.text());
      json.next();
      fit =
          fit.and(
              part < 0 || members.containsKey(part) ? Fit.FAILED : parts.get(part).addJson(json));
      members.put(part, packer.cut(start));
    }
    members.values().forEach(packer::add);
    return fit.and(Fit.exactIf(members.size() == parts.size()));
  }
}
