package io.floe.sql.local.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.config.FloeConfig;
import io.floe.config.FloeUrl;
import io.floe.config.option.Options;
import io.floe.config.yaml.ConfigReader;
import io.floe.gate.rule.CheckRule;
import io.floe.ledger.file.FileLedger;
import io.floe.source.vendor.Vendors;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.pushdown.CalciteDialect;
import io.floe.sql.system.SystemNamespace;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.ColumnValues;
import io.floe.type.NumberText;
import io.floe.type.TemporalText;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.calcite.rel.core.Filter;

/** A check gives the same verdicts a column at a time as it does row by row. */
class CheckCompilerTest {
  private static final Map<Column, List<Object>> VALUES =
      ImmutableMap.<Column, List<Object>>builder()
          .put(new Column("i", ColumnType.unsigned(8), true), List.of("0", "1", "200", "255"))
          .put(
              new Column("u", ColumnType.unsigned(64), true),
              List.of("0", "200", "9223372036854775807", "18446744073709551615"))
          .put(
              new Column("n", ColumnType.decimal(9, 2), true),
              List.of("-0.01", "0.00", "1.00", "1.50", "200.00"))
          .put(
              new Column("f", ColumnType.FLOAT64, true),
              List.of(Double.NaN, -0.0, 0.1, 1.5, Double.POSITIVE_INFINITY))
          .put(new Column("s", ColumnType.TEXT, true), List.of("", "a", "a ", "A", "\uFF21", "😀"))
          .put(new Column("d", ColumnType.DATE, true), List.of("1969-12-31", "2024-01-01"))
          .put(
              new Column("t", ColumnType.timestamp(6), true),
              List.of(
                  "1969-12-31 23:59:59.999999",
                  "2024-01-01 00:00:00",
                  "2024-01-01 00:00:00.000001"))
          .put(new Column("b", ColumnType.BOOLEAN, true), List.of("true", "false"))
          .buildOrThrow();

  private static final List<List<String>> COMPARABLE =
      List.of(
          List.of("i", "u", "n", "0", "1.5", "1.505", "200", "18446744073709551615"),
          List.of("f", "f", "0", "0.1", "1.5e0"),
          List.of("s", "s", "''", "'a'", "'a '", "'\uFF21'", "'😀'"),
          List.of("d", "d", "DATE '2024-01-01'", "'1969-12-31'"),
          List.of(
              "t",
              "t",
              "TIMESTAMP '2024-01-01 00:00:00.000001'",
              "'2024-01-01 00:00:00.0000005'",
              "DATE '2024-01-01'"));

  private static final int ROWS = 200;

  @Property(seed = "1", tries = 150)
  void bothWaysAgree(@ForAll long seed) {
    Random random = new Random(seed);
    String sql = condition(random, 2);
    Filter predicate = plan(sql);
    List<ColumnValues> columns =
        VALUES.keySet().stream().map(column -> cells(column, random)).toList();
    Optional<CheckRule.Test> byColumn = VectorPredicate.of(predicate);

    assertThat(byColumn).as("%s as %s", sql, predicate.getCondition()).isPresent();
    assertThat(byColumn.orElseThrow().failing(columns, ROWS))
        .as(sql)
        .isEqualTo(new RowPredicate(predicate).failing(columns, ROWS));
  }

  @Example
  void aRowOnWhichACheckThrowsFailsAlone() {
    List<ColumnValues> columns =
        Collections.nCopies(VALUES.size(), (row, cell) -> cell.setExact(row % 3, 0));

    assertThat(CheckCompiler.compile(plan("2 / i < 2")).failing(columns, 7).stream())
        .containsExactly(0, 1, 3, 4, 6);
    assertThat(CheckCompiler.compile(plan("i > 1 / 0")).failing(columns, 3).stream())
        .containsExactly(0, 1, 2);
  }

  private static Filter plan(String sql) {
    try (Execution execution = new Execution(new Cancellation(), 1 << 24, 1)) {
      FloeConfig config =
          ConfigReader.of(
                  FloeUrl.parse("jdbc:floe:classpath:least.yml", new Properties()), Map.of())
              .read(Vendors.all(CalciteDialect::of), warning -> {});
      Catalog catalog =
          SystemNamespace.catalog(
              new SessionState(
                  config,
                  cancellation -> new FileLedger(config.report().path().orElseThrow()),
                  List.of(),
                  Optional.empty(),
                  false),
              Options.NONE,
              Optional.empty(),
              execution);
      return new QueryPlanner(catalog, false)
          .predicate(CommandParser.expression(sql), List.copyOf(VALUES.keySet()));
    }
  }

  private static String condition(Random random, int depth) {
    List<String> family = pick(random, COMPARABLE);
    String column = pick(random, family.subList(0, 2));
    return switch (random.nextInt(depth == 0 ? 6 : 10)) {
      case 0 -> column + pick(random, List.of(" IS NULL", " IS NOT NULL"));
      case 1 ->
          column
              + pick(random, List.of(" IN (", " NOT IN ("))
              + Iterables.getLast(family)
              + ", "
              + family.get(3)
              + ")";
      case 2 -> column + " BETWEEN " + family.get(3) + " AND " + Iterables.getLast(family);
      case 3, 4, 5 ->
          column
              + pick(random, List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "))
              + pick(random, family.subList(2, family.size()));
      case 6 -> "NOT (b AND " + condition(random, depth - 1) + ")";
      default ->
          "("
              + condition(random, depth - 1)
              + pick(random, List.of(" AND ", " OR "))
              + condition(random, depth - 1)
              + ")";
    };
  }

  private static ColumnValues cells(Column column, Random random) {
    List<Object> values =
        Stream.generate(() -> random.nextInt(6) == 0 ? null : pick(random, VALUES.get(column)))
            .limit(ROWS)
            .toList();
    return (row, cell) -> {
      if (values.get(row) instanceof Double real) {
        cell.setFloat64(real);
      } else if (values.get(row) instanceof String text) {
        cell.setText(text);
        assertThat(
                switch (column.type().kind()) {
                  case INTEGER, DECIMAL -> NumberText.parseDecimal(cell);
                  case BOOLEAN -> NumberText.parseBoolean(cell);
                  case DATE -> TemporalText.parse(cell) && TemporalText.narrowToDate(cell);
                  case TIMESTAMP -> TemporalText.parse(cell);
                  default -> true;
                })
            .isTrue();
      } else {
        cell.setNull();
      }
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
