package io.floe.gate.cast;

import static java.util.Objects.requireNonNull;

import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;

/** Reads a source's text as what its {@link Storage.Notation} says that it stands for. */
final class NotationCasts {

  /** Longer than any integer or decimal of ClickHouse. */
  private static final int MOST_BITS = 1024;

  private NotationCasts() {}

  /** What a value of the source's type needs before it is cast to the other. */
  static Optional<Cast> before(ColumnType source, ColumnType target) {
    return Optional.<Cast>of(NotationCasts::fromBits)
        .filter(cast -> source.storage() == Storage.Notation.BITS && isNumber(target));
  }

  /** The same for the elements of an array, by their target's type. Absent if they need nothing. */
  static Function<ColumnType, Optional<Cast>> elementsOf(ColumnType source) {
    return element ->
        source.storage() == Storage.Notation.BYTES_ARRAY
            ? Optional.of(NotationCasts::fromHex)
            : Optional.<Cast>of(NotationCasts::fromBits)
                .filter(
                    cast -> source.storage() == Storage.Notation.BITS_ARRAY && isNumber(element));
  }

  static boolean isNumber(ColumnType type) {
    return type.kind() == ColumnType.Kind.INTEGER
        || type.kind() == ColumnType.Kind.DECIMAL
        || type.kind() == ColumnType.Kind.FLOAT;
  }

  private static CastOutcome fromBits(Cell cell) {
    String bits = requireNonNull(CellText.of(cell));
    boolean valid = bits.length() <= MOST_BITS && bits.matches("[01]+");
    if (valid) {
      cell.setDecimal(new BigDecimal(new BigInteger(bits, 2)));
    }
    return CastOutcome.exactIf(valid);
  }

  private static CastOutcome fromHex(Cell cell) {
    String text = requireNonNull(CellText.of(cell));
    boolean valid = text.length() % 2 == 0 && text.matches("\\\\x\\p{XDigit}*+");
    if (valid) {
      cell.setValue(HexFormat.of().parseHex(text, 2, text.length()));
    }
    return CastOutcome.exactIf(valid);
  }
}
