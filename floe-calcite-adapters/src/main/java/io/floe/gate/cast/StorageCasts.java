package io.floe.gate.cast;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import io.floe.type.AddressText;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Packer;
import io.floe.type.Storage;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;

/** Casts to the types that have a {@link Storage} of their own. */
final class StorageCasts {
  private static final int UUID_DIGITS = 32;
  private static final int UUID_LENGTH = 36;

  /** ClickHouse would take a text of 16 or 32 characters for the integer's own bytes. */
  private static final int FEWEST_WIDE_DIGITS = 33;

  private StorageCasts() {}

  /** The cast holds buffers, so it serves one thread. */
  static Cast to(ColumnType type, ColumnType source, ZoneId zone) {
    Storage storage = type.storage();
    if (storage instanceof Storage.WideInteger wide) {
      return cell -> CastOutcome.exactIf(toWideInteger(cell, type, wide));
    }
    return storage instanceof Storage.Nested variant && type.isVariant()
        ? new VariantCast(variant, source, zone)
        : Cast.to(ColumnType.TEXT).andThen(ofText(type, source, zone));
  }

  private static Cast ofText(ColumnType type, ColumnType source, ZoneId zone) {
    Storage storage = type.storage();
    if (storage instanceof Storage.Labels labels) {
      return toLabel(labels);
    }
    if (storage instanceof Storage.Json json) {
      return new JsonCast(json, zone);
    }
    if (storage instanceof Storage.Nested) {
      return toNested(type, source, zone);
    }
    return switch ((Storage.Simple) storage) {
      case UUID -> toUuid();
      case IPV4 -> cell -> CastOutcome.exactIf(AddressText.parseIpv4(cell));
      case IPV6 -> cell -> CastOutcome.exactIf(AddressText.parseIpv6(cell));
      case PLAIN, MIXED -> throw new IllegalArgumentException("no target is kept as " + storage);
    };
  }

  /**
   * Casts JSON text, or the text of a PostgreSQL array, to a packed array, map or tuple. Each
   * element takes the cast that a column of its type would. The type bounds the depth, whatever the
   * text.
   */
  private static Cast toNested(ColumnType type, ColumnType source, ZoneId zone) {
    Packer packer = new Packer();
    ElementCast root =
        ElementCast.of(new Column("", type, false), zone, packer, NotationCasts.elementsOf(source));
    return cell -> {
      packer.clear();
      CastOutcome outcome = root.addText(cell);
      packer.copyTo(cell);
      return outcome;
    };
  }

  private static boolean toWideInteger(Cell cell, ColumnType type, Storage.WideInteger wide) {
    if (!NumberCasts.toWhole(cell, type.precision())) {
      return false;
    }
    BigInteger value = cell.decimal().unscaledValue();
    cell.setText(
        (value.signum() < 0 ? "-" : "")
            + Strings.padStart(value.abs().toString(), FEWEST_WIDE_DIGITS, '0'));
    return wide.signed()
        ? value.bitLength() < wide.bits()
        : value.signum() >= 0 && value.bitLength() <= wide.bits();
  }

  /** Only a label fits: ClickHouse would take other digits for a code. */
  private static Cast toLabel(Storage.Labels labels) {
    byte[][] sorted =
        labels.labels().stream()
            .map(label -> label.getBytes(UTF_8))
            .sorted(Arrays::compare)
            .toArray(byte[][]::new);
    // A search of its own, since the library's needs an array for each value.
    return cell -> {
      int low = 0;
      int high = sorted.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        int order =
            Arrays.compare(
                sorted[middle], 0, sorted[middle].length, cell.bytes(), 0, cell.length());
        if (order == 0) {
          return CastOutcome.EXACT;
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
      }
      return CastOutcome.FAILED;
    };
  }

  /** Accepts upper or lower case, with all four dashes or none, and with or without braces. */
  private static Cast toUuid() {
    byte[] canonical = new byte[UUID_LENGTH];
    return cell -> {
      byte[] text = cell.bytes();
      int from = cell.length() > 0 && text[0] == '{' && text[cell.length() - 1] == '}' ? 1 : 0;
      int length = cell.length() - 2 * from;
      if (length != UUID_LENGTH && length != UUID_DIGITS) {
        return CastOutcome.FAILED;
      }
      for (int to = 0; to < UUID_LENGTH; to++) {
        boolean isDash = to == 8 || to == 13 || to == 18 || to == 23;
        int character = isDash && length == UUID_DIGITS ? '-' : text[from++];
        if (isDash ? character != '-' : !HexFormat.isHexDigit(character)) {
          return CastOutcome.FAILED;
        }
        // This bit makes a letter small, and digits and dashes have it already.
        canonical[to] = (byte) (character | 0x20);
      }
      cell.setBytes(Cell.Form.TEXT, canonical, 0, UUID_LENGTH);
      return CastOutcome.EXACT;
    };
  }
}
