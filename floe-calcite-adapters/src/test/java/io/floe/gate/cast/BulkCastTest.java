package io.floe.gate.cast;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.batch.Batch;
import io.floe.batch.ColumnAppender;
import io.floe.batch.TargetVectors;
import io.floe.batch.VectorEncoding;
import io.floe.config.DeclaredType;
import io.floe.config.OutOfRange;
import io.floe.config.Schema;
import io.floe.config.ValueFormat;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Holds the cast of a whole column to that of its values, one by one. */
class BulkCastTest {
  private static final int TRIES = 20_000;

  @Test
  void givesWhatTheCastOfEachValueGives() {
    Random random = new Random(6);
    int inBulk = 0;
    try (BufferAllocator allocator = new RootAllocator()) {
      for (int attempt = 0; attempt < TRIES; attempt++) {
        ColumnMapping mapping = mapping(random);
        try (Batch batch = batch(mapping, random, allocator)) {
          inBulk += agreesIfTaken(mapping, batch, allocator) ? 1 : 0;
        }
      }
    }
    assertThat(inBulk).isBetween(TRIES / 20, TRIES / 2);
  }

  private static boolean agreesIfTaken(
      ColumnMapping mapping, Batch batch, BufferAllocator allocator) {
    MappedColumnReader reader = new MappedColumnReader(mapping, batch);
    Field field = TargetVectors.field(mapping.target());
    try (FieldVector bulk = field.createVector(allocator);
        FieldVector single = field.createVector(allocator)) {
      if (!BulkCast.fill(mapping, reader, batch.vectors().get(0), bulk)) {
        assertThat(bulk.getValueCount()).isZero();
        return false;
      }
      TargetVectors.Store store =
          TargetVectors.allocate(mapping.target().type(), single, batch.rows());
      Cell cell = new Cell();
      for (int row = 0; row < batch.rows(); row++) {
        assertThat(reader.read(row, cell))
            .as("%s of %s", mapping, batch)
            .isEqualTo(CastOutcome.EXACT);
        if (cell.form() != Cell.Form.NULL) {
          store.put(row, cell);
        }
      }
      single.setValueCount(batch.rows());
      assertThat(values(bulk)).as("%s of %s", mapping, batch).isEqualTo(values(single));
      return true;
    }
  }

  private static List<@Nullable Object> values(FieldVector vector) {
    return IntStream.range(0, vector.getValueCount())
        .<@Nullable Object>mapToObj(vector::getObject)
        .toList();
  }

  private static ColumnMapping mapping(Random random) {
    int family = random.nextInt(8);
    ColumnType from = type(family, random);
    ColumnType to = type(random.nextBoolean() ? family : random.nextInt(8), random);
    Column source =
        new Column(
            "v",
            from.kind() == ColumnType.Kind.DECIMAL && random.nextInt(5) == 0
                ? ColumnType.ANY_DECIMAL
                : from,
            true,
            random.nextInt(4) == 0 ? ZoneId.of("Europe/Paris") : ZoneOffset.UTC,
            from.kind() == ColumnType.Kind.TIMESTAMP && random.nextBoolean());
    return new ColumnMapping(
        new Column("v", to, true),
        to.toString(),
        Optional.of(new ColumnMapping.Input(0, source, Optional.empty())),
        Optional.of(
                List.of(DeclaredType.values()).get(random.nextInt(DeclaredType.values().length)))
            .filter(type -> random.nextBoolean())
            .map(
                type ->
                    new Schema.Declared(
                        "v",
                        type,
                        true,
                        false,
                        ValueFormat.PLAIN,
                        Optional.empty(),
                        Optional.empty())),
        List.of("0"),
        OutOfRange.REJECT);
  }

  private static ColumnType type(int family, Random random) {
    int precision = 1 + random.nextInt(random.nextBoolean() ? 20 : 76);
    return switch (family) {
      case 0 -> ColumnType.signed(8 << random.nextInt(4));
      case 1 -> ColumnType.unsigned(8 << random.nextInt(4));
      case 2 -> ColumnType.decimal(precision, random.nextInt(precision + 1));
      case 3 -> random.nextBoolean() ? ColumnType.DATE : ColumnType.DATE.within(0, 65_535);
      case 4 -> ColumnType.timestamp(random.nextInt(10)).within(-2_208_988_800L, 9_223_372_035L);
      case 5 -> ColumnType.timestamp(0).within(0, 4_294_967_295L);
      case 6 -> random.nextBoolean() ? ColumnType.FLOAT32 : ColumnType.FLOAT64;
      default -> ColumnType.BOOLEAN;
    };
  }

  /** A few values of one magnitude, among them those next to a power of two or of ten. */
  private static Batch batch(ColumnMapping mapping, Random random, BufferAllocator allocator) {
    boolean isReal = mapping.input().orElseThrow().column().type().kind() == ColumnType.Kind.FLOAT;
    long edge = random.nextBoolean() ? 1L << random.nextInt(64) : Cell.tenTo(random.nextInt(19));
    int rows = 1 + random.nextInt(9);
    try (ColumnAppender column =
        new ColumnAppender(isReal ? VectorEncoding.DOUBLE : VectorEncoding.LONG, allocator)) {
      for (int row = 0; row < rows; row++) {
        switch (random.nextInt(8)) {
          case 0 -> column.addNull();
          case 1 -> column.addLong(edge - random.nextInt(2));
          case 2 -> column.addLong(-edge - random.nextInt(-1, 2));
          default -> column.addLong((random.nextLong() >>> 1) % edge);
        }
      }
      return new Batch(List.of(column.finish()), rows);
    }
  }
}
