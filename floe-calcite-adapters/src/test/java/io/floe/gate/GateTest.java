package io.floe.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.config.DeclaredType;
import io.floe.config.EntityRules;
import io.floe.config.OutOfRange;
import io.floe.config.Schema;
import io.floe.config.ValueFormat;
import io.floe.config.WriteMode;
import io.floe.config.option.Severity;
import io.floe.gate.cast.Cast;
import io.floe.gate.cast.CastOutcome;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.CheckRule;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Rules;
import io.floe.gate.rule.Tally;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.ColumnValues;
import io.floe.type.NumberText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Holds the gate to a naive row-by-row model, at any batch size. */
class GateTest {
  private static final List<Column> SOURCE =
      List.of(
          new Column("id", ColumnType.TEXT, true),
          new Column("name", ColumnType.TEXT, true),
          new Column("amount", ColumnType.TEXT, true));
  private static final List<Column> TARGET =
      List.of(
          new Column("id", ColumnType.signed(8), false),
          new Column("name", ColumnType.TEXT, true),
          new Column("amount", ColumnType.decimal(3, 1), true));
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              declared("id", DeclaredType.INT64, true, true),
              declared("name", DeclaredType.STRING, false, false),
              declared("amount", DeclaredType.DECIMAL, true, false)),
          List.of("id"),
          List.of(List.of("name", "amount")),
          List.of(),
          List.of(),
          List.of(),
          Schema.NONE.matching());

  /** What varies between two loads of the same rows. */
  record Policy(boolean warns, boolean coerces, boolean checkWarns) {}

  private static Schema.Declared declared(
      String name, DeclaredType type, boolean nullable, boolean trim) {
    return new Schema.Declared(
        name, type, nullable, trim, ValueFormat.PLAIN, Optional.empty(), Optional.empty());
  }

  @Provide
  Arbitrary<List<Object[]>> rows() {
    Arbitrary<String> ids =
        Arbitraries.oneOf(
            Arbitraries.integers().between(-140, 140).map(String::valueOf),
            Arbitraries.of("x", "07", "7.0", " 8 ", "-", " - "));
    Arbitrary<String> names = Arbitraries.strings().withChars("aAé -").ofMaxLength(2);
    Arbitrary<String> amounts =
        Arbitraries.of("1", "1.0", "1.50", "-99.9", "100", "0.05", "1e1", "", "-");
    return Combinators.combine(ids.injectNull(0.1), names.injectNull(0.1), amounts.injectNull(0.1))
        .as((id, name, amount) -> new Object[] {id, name, amount})
        .list()
        .ofMaxSize(120);
  }

  @Property(seed = "1", tries = 300)
  void agreesWithTheModel(
      @ForAll("rows") List<Object[]> rows,
      @ForAll @IntRange(min = 1, max = 70) int batchRows,
      @ForAll boolean warns,
      @ForAll boolean coerces,
      @ForAll boolean checkWarns) {
    Policy policy = new Policy(warns, coerces, checkWarns);
    assertThat(throughTheGate(rows, batchRows, policy))
        .containsExactlyInAnyOrderElementsOf(model(rows, policy));
  }

  @Property(seed = "5", tries = 100)
  void theBatchSizeNeverChangesAVerdict(
      @ForAll("rows") List<Object[]> rows,
      @ForAll @IntRange(min = 1, max = 70) int batchRows,
      @ForAll boolean warns) {
    Policy policy = new Policy(warns, false, false);
    assertThat(throughTheGate(rows, batchRows, policy))
        .containsExactlyInAnyOrderElementsOf(throughTheGate(rows, 1000, policy));
  }

  @Property(seed = "3", tries = 3000)
  void aDecimalFitsExactlyWhenBigDecimalSaysSo(@ForAll long seed) {
    Random random = new Random(seed);
    int precision = 1 + random.nextInt(random.nextBoolean() ? 20 : 76);
    int scale = random.nextInt(precision + 1);
    BigDecimal value =
        new BigDecimal(
            new BigInteger(random.nextInt(4 * precision), random)
                .multiply(BigInteger.valueOf(random.nextBoolean() ? 10 : -1)),
            random.nextInt(scale + 3) - 1);
    Cell cell = new Cell();
    cell.setText(random.nextBoolean() ? value.toPlainString() : value.toString());

    CastOutcome outcome = Cast.to(ColumnType.decimal(precision, scale)).apply(cell);

    assertThat(outcome == CastOutcome.EXACT ? cell.decimal() : null)
        .as("%s", value)
        .isEqualTo(decimal(value.toString(), precision, scale));
  }

  @Property(seed = "4", tries = 3000)
  void theTextOfAFloatOrATimestampReadsBackAsItself(@ForAll long seed) {
    Random random = new Random(seed);
    double real = Double.longBitsToDouble(random.nextLong());
    OffsetDateTime time =
        Instant.ofEpochSecond(
                random.nextLong(-62_000_000_000L, 253_000_000_000L), random.nextInt(1_000_000_000))
            .atOffset(ZoneOffset.ofTotalSeconds(60 * random.nextInt(-1080, 1081)));
    Cell cell = new Cell();

    cell.setText(NumberText.shortest(real));
    assertThat(Cast.to(ColumnType.FLOAT64).apply(cell)).isEqualTo(CastOutcome.EXACT);
    assertThat(Double.doubleToLongBits(cell.real())).isEqualTo(Double.doubleToLongBits(real));
    cell.setText(time.toString());
    assertThat(Cast.to(ColumnType.timestamp(9)).apply(cell)).isEqualTo(CastOutcome.EXACT);
    assertThat(cell.timestamp().toInstant(ZoneOffset.UTC)).isEqualTo(time.toInstant());
  }

  private static List<String> throughTheGate(List<Object[]> rows, int batchRows, Policy policy) {
    List<ColumnMapping> mappings =
        IntStream.range(0, SOURCE.size())
            .mapToObj(
                i ->
                    new ColumnMapping(
                        TARGET.get(i),
                        TARGET.get(i).type().toString(),
                        Optional.of(new ColumnMapping.Input(i, SOURCE.get(i), Optional.empty())),
                        Optional.of(SCHEMA.columns().get(i)),
                        List.of("-"),
                        OutOfRange.REJECT))
            .toList();
    Contract contract =
        Contract.bind(
                policy.warns ? Severity.WARN : Severity.REJECT,
                new EntityRules(
                    SCHEMA,
                    policy.coerces,
                    List.of("-"),
                    OutOfRange.REJECT,
                    Optional.empty(),
                    Optional.empty()),
                WriteMode.APPEND,
                mappings)
            .with(
                List.of(
                    new CheckRule(
                        "positive",
                        policy.checkWarns ? Severity.WARN : Severity.REJECT,
                        GateTest::negativeAmounts)),
                List.of());
    List<String> outcomes = new ArrayList<>();
    try (Execution execution = new Execution(new Cancellation(), 1 << 26, batchRows);
        BatchStream source = new RowBatcher(SOURCE, rows.iterator(), () -> {}, execution);
        Gate gate =
            new Gate(
                contract,
                Rules.of(contract),
                TargetKeys.NONE,
                Optional.empty(),
                new Tally(),
                row -> outcomes.add(row.index() + " " + row.errors()),
                execution.allocator())) {
      for (Batch next = source.next(); next != null; next = source.next()) {
        try (Batch input = next;
            Batch accepted = gate.pass(input)) {
          IntStream.range(0, accepted.rows())
              .forEach(
                  row ->
                      outcomes.add(
                          accepted.vectors().stream()
                              .map(vector -> vector.getObject(row))
                              .map(
                                  value ->
                                      value instanceof byte[] text
                                          ? new String(text, UTF_8)
                                          : String.valueOf(value))
                              .collect(joining("|"))));
        }
      }
    }
    return outcomes;
  }

  private static BitSet negativeAmounts(List<ColumnValues> columns, int rows) {
    BitSet negative = new BitSet();
    Cell cell = new Cell();
    for (int row = 0; row < rows; row++) {
      columns.get(2).read(row, cell);
      negative.set(row, cell.form() != Cell.Form.NULL && cell.decimal().signum() < 0);
    }
    return negative;
  }

  private static List<String> model(List<Object[]> rows, Policy policy) {
    Set<Object> ids = new HashSet<>();
    Set<Object> pairs = new HashSet<>();
    List<String> outcomes = new ArrayList<>();
    for (Object[] given : rows) {
      Object[] row =
          Stream.of(given[0] instanceof String text ? text.strip() : null, given[1], given[2])
              .map(value -> Objects.equals(value, "-") ? null : value)
              .toArray();
      Integer id =
          row[0] instanceof String text
                  && text.matches("-?\\d+")
                  && Integer.parseInt(text) == (byte) Integer.parseInt(text)
              ? Integer.valueOf(text)
              : null;
      BigDecimal amount =
          row[2] instanceof String text && !text.isEmpty() ? decimal(text, 3, 1) : null;
      boolean negative = amount != null && amount.signum() < 0;
      Map<String, Boolean> broken = new LinkedHashMap<>();
      broken.put("not_null(name)", row[1] == null);
      broken.put("not_null(id)", id == null);
      broken.put("cast_error(id)", !policy.coerces && id == null && row[0] != null);
      broken.put("cast_error(amount)", !policy.coerces && amount == null && row[2] != null);
      broken.put(
          "unique([name,amount])",
          row[1] != null && amount != null && !pairs.add(List.of(row[1], amount)));
      broken.put("unique(id)", id != null && !ids.add(id));
      boolean rejected =
          (policy.warns ? id == null : broken.containsValue(true))
              || (negative && !policy.checkWarns);
      broken.put("positive", negative);
      outcomes.add(
          rejected
              ? outcomes.size() + " " + Maps.filterValues(broken, isBroken -> isBroken).keySet()
              : id + "|" + row[1] + "|" + amount);
    }
    return outcomes;
  }

  private static BigDecimal decimal(String text, int precision, int scale) {
    BigDecimal value = new BigDecimal(text);
    BigDecimal cut = value.setScale(scale, RoundingMode.DOWN);
    return cut.compareTo(value) == 0 && cut.precision() <= precision ? cut : null;
  }
}
