package io.floe.gate.cast;

import io.floe.type.Cell;
import io.floe.type.CellText;

/** A cursor over the text of a PostgreSQL array, such as <code>{"a,b",NULL}</code>. */
final class ArrayLiteral {
  private final byte[] text;
  private final int end;
  private int position;

  /** Reading overwrites the cell's own bytes, to remove escapes. */
  ArrayLiteral(Cell cell) {
    text = cell.bytes();
    end = cell.length();
  }

  boolean isAtArray() {
    return !isAtEnd() && text[position] == '{';
  }

  boolean isAtEnd() {
    while (position < end && CellText.isBlank(text[position])) {
      position++;
    }
    return position == end;
  }

  boolean skip(char expected) {
    boolean found = !isAtEnd() && text[position] == expected;
    position += found ? 1 : 0;
    return found;
  }

  /** Passes the next element to its cast, using the cell as scratch space. */
  CastOutcome addNext(ElementCast element, Cell cell) {
    if (isAtArray()) {
      return element.addArray(this);
    }
    if (skip('"')) {
      return readQuoted(cell) ? element.addText(cell) : CastOutcome.FAILED;
    }
    if (!readWord(cell)) {
      return CastOutcome.FAILED;
    }
    if (isNull(cell)) {
      cell.setNull();
      return element.addText(cell);
    }
    return element.addWord(cell);
  }

  private boolean readQuoted(Cell cell) {
    int start = position;
    int to = start;
    while (position < end && text[position] != '"') {
      if (text[position] == '\\' && position + 1 < end) {
        position++;
      }
      text[to++] = text[position++];
    }
    cell.setBytes(Cell.Form.TEXT, text, start, to - start);
    return skip('"');
  }

  /**
   * Reads an unquoted element, up to a character that PostgreSQL would have quoted, other than an
   * inner blank.
   */
  private boolean readWord(Cell cell) {
    int start = position;
    int last = start;
    while (position < end && "{},\"\\".indexOf(text[position]) < 0) {
      if (!CellText.isBlank(text[position++])) {
        last = position;
      }
    }
    cell.setBytes(Cell.Form.TEXT, text, start, last - start);
    return last > start;
  }

  private static boolean isNull(Cell word) {
    byte[] text = word.bytes();
    return word.length() == 4
        && (text[0] | 0x20) == 'n'
        && (text[1] | 0x20) == 'u'
        && (text[2] | 0x20) == 'l'
        && (text[3] | 0x20) == 'l';
  }
}
