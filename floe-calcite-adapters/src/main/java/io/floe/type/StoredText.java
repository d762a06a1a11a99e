package io.floe.type;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;

/**
 * Turns a value from the internal form of its {@link Storage}, such as a packed array, into the
 * text or number that checks and users see.
 */
public final class StoredText {
  /** How a nested value's JSON is spelled. */
  public enum Spelling {
    /** As a query reads it from ClickHouse. */
    PLAIN,
    /** For a typed path of a JSON column, which would read a bare number through a double. */
    QUOTED
  }

  private final Spelling spelling;
  private final StringBuilder json = new StringBuilder();
  private final Cell leaf = new Cell();

  private StoredText(Spelling spelling) {
    this.spelling = spelling;
  }

  /** For a cell that was cast to the type, and is not NULL. */
  public static void show(ColumnType type, Cell cell) {
    Storage storage = type.storage();
    if (storage instanceof Storage.Nested variant && type.isVariant()) {
      showMember(variant.members(), cell);
    } else if (storage instanceof Storage.Nested) {
      cell.setText(json(type, cell, Spelling.PLAIN));
    } else if (storage instanceof Storage.WideInteger) {
      NumberText.parseDecimal(cell);
    } else if (storage == Storage.Simple.IPV4 || storage == Storage.Simple.IPV6) {
      cell.setText(AddressText.of(cell));
    }
  }

  private static void showMember(List<Column> members, Cell cell) {
    Unpacker values = new Unpacker(cell);
    int unusedCount = values.listSize();
    ColumnType type =
        members.stream().filter(member -> values.listSize() > 0).findFirst().orElseThrow().type();
    StoredText text = new StoredText(Spelling.PLAIN);
    if (type.storage() instanceof Storage.Nested) {
      text.add(type, values);
      cell.setText(text.json.toString());
    } else {
      values.next(text.leaf);
      show(type, text.leaf);
      cell.setText(requireNonNull(CellText.of(text.leaf)));
    }
  }

  /** The JSON text of a packed value. */
  public static String json(ColumnType type, Cell packed, Spelling spelling) {
    StoredText text = new StoredText(spelling);
    text.add(type, new Unpacker(packed));
    return text.json.toString();
  }

  /** As a JSON string. */
  public static String quoted(String text) {
    StringBuilder quoted = new StringBuilder().append('"');
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"').toString();
  }

  private void add(ColumnType type, Unpacker values) {
    if (!(type.storage() instanceof Storage.Nested nested)) {
      values.next(leaf);
      json.append(leaf.form() == Cell.Form.NULL ? "null" : leafText(type));
      return;
    }
    boolean isObject =
        nested.shape() == Storage.Shape.MAP || nested.shape() == Storage.Shape.NAMED_TUPLE;
    json.append(isObject ? '{' : '[');
    for (int i = 0, size = values.listSize(); i < size; i++) {
      json.append(i > 0 ? "," : "");
      if (nested.shape() == Storage.Shape.MAP) {
        addEntry(nested.entry(), values);
      } else {
        json.append(isObject ? quoted(nested.part(i).name()) + ":" : "");
        add(nested.part(i).type(), values);
      }
    }
    json.append(isObject ? '}' : ']');
  }

  private void addEntry(Storage.Nested entry, Unpacker values) {
    int unusedTwo = values.listSize();
    int start = json.length();
    add(entry.part(0).type(), values);
    if (json.charAt(start) != '"') {
      json.replace(start, json.length(), quoted(json.substring(start)));
    }
    json.append(':');
    add(entry.part(1).type(), values);
  }

  private String leafText(ColumnType type) {
    show(type, leaf);
    String text = requireNonNull(CellText.of(leaf));
    boolean plain = spelling == Spelling.PLAIN;
    return switch (leaf.form()) {
      case BOOLEAN -> text;
      case EXACT, WIDE -> plain ? text : quoted(text);
      case FLOAT32, FLOAT64 -> plain && Double.isFinite(leaf.real()) ? text : quoted(text);
      case TIMESTAMP -> quoted(plain ? text.replace(' ', 'T') + "Z" : text);
      default -> type.storage() instanceof Storage.Json ? text : quoted(text);
    };
  }
}
