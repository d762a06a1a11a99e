package io.floe.gate.cast;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.JsonText;
import io.floe.type.NumberText;
import io.floe.type.Packer;
import io.floe.type.Storage;
import io.floe.type.StoredText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Casts text to ClickHouse's JSON type, which keeps an object's leaves by their paths and not its
 * text. An object fits only if it would read back with the same members and values. It is written
 * anew, with its keys in order, so that two spellings of it are one key.
 */
final class JsonCast implements Cast {
  private static final ColumnType INT64 = ColumnType.signed(64);
  private static final ColumnType UINT64 = ColumnType.unsigned(64);

  /** Any integer of that many digits is a double. */
  private static final int DOUBLE_DIGITS = 15;

  private final Map<String, TypedPath> typedPaths = new HashMap<>();
  private final long requiredPaths;
  private final Packer packer = new Packer();
  private final Cell scratch = new Cell();
  private CastOutcome outcome = CastOutcome.EXACT;
  private int requiredSeen;

  private record TypedPath(Column column, ElementCast element) {}

  JsonCast(Storage.Json type, ZoneId zone) {
    type.typedPaths()
        .forEach(
            path ->
                typedPaths.put(
                    path.name(), new TypedPath(path, ElementCast.of(path, zone, packer))));
    requiredPaths = type.typedPaths().stream().filter(path -> !path.nullable()).count();
  }

  @Override
  public CastOutcome apply(Cell cell) {
    return JsonText.read(
        cell, json -> read(json, cell).and(CastOutcome.exactIf(!json.next())), CastOutcome.FAILED);
  }

  /** Puts the object at which the parser stands into the cell. */
  CastOutcome read(JsonText json, Cell cell) {
    if (json.token() != JsonToken.START_OBJECT) {
      return CastOutcome.FAILED;
    }
    outcome = CastOutcome.EXACT;
    requiredSeen = 0;
    cell.setText(object(json, typedPaths.isEmpty() ? null : ""));
    // A typed path that is missing would get a zero.
    require(requiredSeen == requiredPaths);
    return outcome;
  }

  /** The prefix is that of its members' paths, or null where no path has a type. */
  private String object(JsonText json, @Nullable String prefix) {
    Map<String, String> members = new TreeMap<>();
    while (!outcome.failed() && json.next()) {
      String key = json.text();
      // A dot would make an object of the member.
      require(key.indexOf('.') < 0 && !members.containsKey(key));
      json.next();
      members.put(key, member(json, prefix == null ? null : prefix + key));
    }
    StringJoiner object = new StringJoiner(",", "{", "}");
    members.forEach((key, value) -> object.add(StoredText.quoted(key) + ":" + value));
    return object.toString();
  }

  private String member(JsonText json, @Nullable String path) {
    TypedPath typed = path == null ? null : typedPaths.get(path);
    if (typed != null) {
      return typed(json, typed);
    }
    // A value cannot stand where a typed path has an object.
    require(
        path == null
            || json.token() == JsonToken.START_OBJECT
            || typedPaths.keySet().stream().noneMatch(name -> name.startsWith(path + ".")));
    String value = value(json, path == null ? null : path + ".");
    // Neither has a leaf, so the member would vanish.
    require(!value.equals("null") && !value.equals("{}"));
    return value;
  }

  private String typed(JsonText json, TypedPath path) {
    packer.clear();
    outcome = outcome.and(path.element.addJson(json));
    requiredSeen += path.column.nullable() ? 0 : 1;
    packer.copyTo(scratch);
    return outcome.failed()
        ? ""
        : StoredText.json(path.column.type(), scratch, StoredText.Spelling.QUOTED);
  }

  private String value(JsonText json, @Nullable String prefix) {
    return switch (json.token()) {
      case START_OBJECT -> object(json, prefix);
      case START_ARRAY -> array(json);
      case VALUE_STRING -> StoredText.quoted(json.text());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(json);
      default -> json.text();
    };
  }

  /**
   * ClickHouse puts an array into the type of one that an earlier row had at that path, if it can.
   * So a null with no plain value beside it may turn into an empty array or object.
   */
  private String array(JsonText json) {
    StringJoiner array = new StringJoiner(",", "[", "]");
    boolean hasNull = false;
    boolean hasPlainValue = false;
    while (!outcome.failed() && json.next()) {
      boolean isNull = json.token() == JsonToken.VALUE_NULL;
      hasNull |= isNull;
      hasPlainValue |= !isNull && json.token().isScalarValue();
      array.add(value(json, null));
    }
    require(!hasNull || hasPlainValue);
    return array.toString();
  }

  /** It is kept as an integer of 64 bits or as a double. In an array, an integer may become one. */
  private String number(JsonText json) {
    String text = json.text();
    scratch.setText(text);
    if (json.token() == JsonToken.VALUE_NUMBER_FLOAT || text.equals("-0")) {
      // NaN and the infinities end in a letter.
      require(
          Character.isDigit(text.charAt(text.length() - 1))
              && (FloatCasts.toFloat64(scratch) || printsAsDouble(text)));
      return outcome.failed() ? text : NumberOutput.toString(Double.parseDouble(text), true);
    }
    boolean isLong = NumberCasts.toInteger(scratch, text.startsWith("-") ? INT64 : UINT64);
    require(
        (isLong && !json.isInArray()) || text.length() <= DOUBLE_DIGITS || printsAsDouble(text));
    return isLong ? text : NumberOutput.toString(Double.parseDouble(text), true);
  }

  private static boolean printsAsDouble(String number) {
    double nearest = Double.parseDouble(number);
    return Double.isFinite(nearest)
        && nearest != 0
        && NumberText.printsAs(nearest, new BigDecimal(number));
  }

  private void require(boolean condition) {
    outcome = outcome.and(CastOutcome.exactIf(condition));
  }
}
