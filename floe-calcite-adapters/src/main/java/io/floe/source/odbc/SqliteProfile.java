package io.floe.source.odbc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.batch.Execution;
import io.floe.config.ConnectionString;
import io.floe.source.SourceColumn;
import io.floe.source.SourceQuery;
import io.floe.source.Wire;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQLite through its ODBC driver. A declared type is only what the values are expected to be. */
final class SqliteProfile implements OdbcProfile {
  private static final Pattern SIZED_DECIMAL =
      Pattern.compile("(?:DECIMAL|NUMERIC) *\\( *(\\d{1,2}) *(?:, *(\\d{1,2}) *)?\\)");

  /** SQLite compares decimals as doubles, which keep this many digits apart. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int SAMPLED_ROWS = 100;

  /** Declared types are read in upper case, so none begins like this. */
  private static final String SAMPLED = "sampled ";

  private volatile Charset encoding = UTF_8;

  @Override
  public boolean isWide() {
    // Its wide calls mangle every literal that is not ASCII.
    return false;
  }

  @Override
  public ConnectionString tune(ConnectionString string) {
    return string.with("StepAPI", "1").with("BigInt", "1").with("NoCreat", "1");
  }

  @Override
  public void initialize(OdbcConnection connection, Optional<String> schema, Execution execution) {
    try (OdbcStatement statement = connection.newStatement();
        WholeValues values = new WholeValues(statement, execution.allocator())) {
      statement.execute("PRAGMA encoding");
      if (statement.fetch()) {
        byte[] name = new byte[values.read(0, Odbc.C_CHAR)];
        values.buffer().getBytes(0, name);
        encoding = Charset.forName(new String(name, US_ASCII));
      }
    }
  }

  @Override
  public Fetcher fetcher(OdbcStatement statement, List<Wire> wires, Execution execution) {
    return new SqliteFetcher(statement, wires.size(), encoding, execution);
  }

  @Override
  public Optional<String> interruption(String cursorName) {
    return Optional.empty();
  }

  @Override
  public SourceQuery defaultSchema() {
    return catalog("", "'main'");
  }

  @Override
  public SourceQuery schemas() {
    return catalog("FROM pragma_database_list", "name");
  }

  @Override
  public SourceQuery tables(String schema) {
    return catalog(
        "FROM %s.sqlite_master WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_'"
            .formatted(identifier(schema)),
        "name",
        "type");
  }

  @Override
  public List<List<String>> columns(
      String schema, String table, Function<SourceQuery, List<List<String>>> ask) {
    return withSampledTypes(
        ask.apply(columns(schema, table)), identifier(schema) + "." + identifier(table), ask);
  }

  private SourceQuery columns(String schema, String table) {
    // Unlike table_info, table_xinfo has generated columns.
    return catalog(
        "FROM pragma_table_xinfo(%s, %s) WHERE hidden <> 1 ORDER BY cid"
            .formatted(text(table), text(schema)),
        "name",
        "upper(type)",
        "\"notnull\"");
  }

  @Override
  public List<List<String>> columnsOf(
      String subquery, Function<SourceQuery, List<List<String>>> ask) {
    return withSampledTypes(
        ask.apply(
            columns("temp", "floe_query")
                .after("CREATE TEMP VIEW floe_query AS SELECT * FROM " + subquery)),
        subquery,
        ask);
  }

  /**
   * A column with no declared type, such as a sum, is a number if its first values are. As text, 10
   * would sort before 6.
   */
  private List<List<String>> withSampledTypes(
      List<List<String>> columns, String from, Function<SourceQuery, List<List<String>>> ask) {
    List<List<String>> untyped =
        columns.stream().filter(column -> column.get(1).isEmpty()).toList();
    if (untyped.isEmpty()) {
      return columns;
    }
    List<String> found =
        ask.apply(
                catalog(
                    "FROM (SELECT * FROM %s LIMIT %s)".formatted(from, SAMPLED_ROWS),
                    untyped.stream()
                        .map(
                            column ->
                                "group_concat(DISTINCT nullif(typeof(%s), 'null'))"
                                    .formatted(identifier(column.get(0))))
                        .toArray(String[]::new)))
            .get(0);
    return columns.stream()
        .map(
            column ->
                !untyped.contains(column)
                    ? column
                    : List.of(
                        column.get(0),
                        switch (found.get(untyped.indexOf(column))) {
                          case "integer" -> SAMPLED + "INTEGER";
                          case "real", "real,integer", "integer,real" -> SAMPLED + "NUMBER";
                          default -> "";
                        },
                        column.get(2)))
        .toList();
  }

  @Override
  public SourceColumn column(List<String> row) {
    String declared = row.get(1);
    ColumnType type = typeOf(declared);
    boolean isSampled = declared.startsWith(SAMPLED);
    boolean comparable =
        switch (type.kind()) {
          case INTEGER, DECIMAL, FLOAT -> !isSampled;
          // Without text affinity '1' is not 1, and UTF-16 bytes are not in code point order.
          case TEXT -> hasAny(declared, "CHAR", "CLOB", "TEXT") && encoding.equals(UTF_8);
          // These are stored in whichever spelling was inserted.
          case BOOLEAN, DATE, TIMESTAMP, TIME, BINARY -> false;
        };
    String name = identifier(row.get(0));
    String selection =
        type.kind() == ColumnType.Kind.DECIMAL && !isSampled
            ? SqliteFetcher.taggedDecimal(name)
            : SqliteFetcher.tagged(name);
    return new SourceColumn(
        new Column(row.get(0), type, !row.get(2).equals("1")), selection, Wire.BINARY, comparable);
  }

  @Override
  public SourceColumn constant() {
    return new SourceColumn(OdbcProfile.super.constant().column(), "'i1'", Wire.BINARY, false);
  }

  @Override
  public String operand(Column column, boolean ordering) {
    return identifier(column.name())
        + (column.type().equals(ColumnType.TEXT) ? " COLLATE BINARY" : "");
  }

  @Override
  public Optional<String> literal(Column column, Object value) {
    if (value instanceof BigDecimal number) {
      boolean integer =
          number.scale() == 0
              && number.unscaledValue().bitLength() < Long.SIZE
              && column.type().kind() != ColumnType.Kind.FLOAT;
      return integer || number.precision() <= DOUBLE_DIGITS
          ? Optional.of(number.toPlainString())
          : Optional.empty();
    }
    return value instanceof String string && string.indexOf('\0') < 0
        ? Optional.of(text(string))
        : Optional.empty();
  }

  /** In the order of SQLite's own rules of affinity. */
  private static ColumnType typeOf(String declared) {
    if (hasAny(declared, "INT")) {
      return ColumnType.signed(64);
    }
    if (hasAny(declared, "CHAR", "CLOB", "TEXT")) {
      return ColumnType.TEXT;
    }
    if (hasAny(declared, "BLOB", "BINARY")) {
      return ColumnType.BINARY;
    }
    if (hasAny(declared, "REAL", "FLOA", "DOUB")) {
      return ColumnType.FLOAT64;
    }
    if (hasAny(declared, "BOOL")) {
      return ColumnType.BOOLEAN;
    }
    if (hasAny(declared, "DATETIME", "TIMESTAMP")) {
      return ColumnType.timestamp(9);
    }
    if (hasAny(declared, "DATE")) {
      return ColumnType.DATE;
    }
    return hasAny(declared, "DECIMAL", "NUM", "MONEY") ? decimalOf(declared) : ColumnType.TEXT;
  }

  private static ColumnType decimalOf(String declared) {
    Matcher size = SIZED_DECIMAL.matcher(declared);
    if (!size.matches()) {
      return ColumnType.ANY_DECIMAL;
    }
    int precision = Integer.parseInt(size.group(1));
    int scale = Integer.parseInt(requireNonNullElse(size.group(2), "0"));
    return scale > precision ? ColumnType.ANY_DECIMAL : ColumnType.decimal(precision, scale);
  }

  private static boolean hasAny(String declared, String... words) {
    return Arrays.stream(words).anyMatch(declared::contains);
  }

  private static SourceQuery catalog(String from, String... expressions) {
    return SourceQuery.ofText(
        Arrays.stream(expressions)
            .map(SqliteFetcher::tagged)
            .collect(joining(", ", "SELECT ", " " + from)),
        expressions.length);
  }
}
