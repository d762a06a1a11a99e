package io.floe.gate.cast;

import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Packer;
import io.floe.type.Storage;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Casts a value to a Variant or a Dynamic: to its own type, or else to the first member that holds
 * it unchanged.
 */
final class VariantCast implements Cast {
  private final List<Column> members;
  private final List<ElementCast> casts;
  private final Packer packer = new Packer();
  private final Cell attempt = new Cell();

  /** The members' positions in the order in which they are tried, by the form of a value. */
  private final Map<Cell.Form, List<Integer>> orders = new EnumMap<>(Cell.Form.class);

  private final ColumnType source;

  VariantCast(Storage.Nested variant, ColumnType source, ZoneId zone) {
    this.members = variant.members();
    this.source = source;
    this.casts =
        members.stream()
            .map(member -> ElementCast.of(member, zone, packer, NotationCasts.elementsOf(source)))
            .toList();
  }

  @Override
  public CastOutcome apply(Cell cell) {
    for (int member : orders.computeIfAbsent(cell.form(), this::orderFor)) {
      if (members.get(member).type().storage() instanceof Storage.Nested
          && cell.form() != Cell.Form.TEXT) {
        continue;
      }
      attempt.copyFrom(cell);
      packer.clear();
      packer.endList(packer.beginList(), members.size());
      IntStream.rangeClosed(0, member)
          .forEach(part -> packer.endList(packer.beginList(), part == member ? 1 : 0));
      if (casts.get(member).addText(attempt) == CastOutcome.EXACT) {
        IntStream.range(member + 1, members.size()).forEach(part -> packer.beginList());
        packer.copyTo(cell);
        return CastOutcome.EXACT;
      }
    }
    return CastOutcome.FAILED;
  }

  private List<Integer> orderFor(Cell.Form form) {
    ColumnType own =
        switch (form) {
          case BOOLEAN -> ColumnType.BOOLEAN;
          case EXACT, WIDE -> source.isBytes() ? ColumnType.signed(64) : source;
          case FLOAT32 -> ColumnType.FLOAT32;
          case FLOAT64 -> ColumnType.FLOAT64;
          case DATE -> ColumnType.DATE;
          case TIMESTAMP -> source.isBytes() ? ColumnType.timestamp(9) : source;
          case NULL, TEXT, BINARY, TIME -> ColumnType.TEXT;
        };
    return IntStream.range(0, members.size())
        .boxed()
        .sorted(Comparator.comparingInt(member -> distance(own, members.get(member).type())))
        .toList();
  }

  private static int distance(ColumnType own, ColumnType member) {
    if (!member.isPlain() || member.kind() != own.kind()) {
      return 2;
    }
    return member.precision() == own.precision()
            && member.scale() == own.scale()
            && (member.kind() != ColumnType.Kind.INTEGER || member.min() == own.min())
        ? 0
        : 1;
  }
}
