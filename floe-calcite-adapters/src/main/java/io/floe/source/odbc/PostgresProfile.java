package io.floe.source.odbc;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.floe.batch.CellText;
import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.batch.Execution;
import io.floe.config.ConnectionString;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.SourceColumn;
import io.floe.source.SourceQuery;
import io.floe.source.Wire;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * PostgreSQL through psqlODBC. The driver's own conversions turn {@code infinity} into today and
 * NaN into 0, and drop offsets, so dates, timestamps and numerics are selected as the server's
 * text.
 */
final class PostgresProfile implements OdbcProfile {
  private static final int TYPMOD_HEADER = 4;

  @Override
  public boolean isWide() {
    return true;
  }

  @Override
  public ConnectionString tune(ConnectionString string) {
    return string
        .with("UseDeclareFetch", "1")
        .with("Fetch", String.valueOf(BlockFetcher.LEAST_ROWS))
        .with("LFConversion", "0")
        .with("ByteaAsLongVarBinary", "1")
        .with("UseServerSidePrepare", "0");
  }

  @Override
  public void initialize(OdbcConnection connection, Optional<String> schema, Execution execution) {
    connection.execute(
        "SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET extra_float_digits = 3;"
            + " SET standard_conforming_strings = on; SET cursor_tuple_fraction = 1");
    schema.ifPresent(
        first -> connection.execute("SET search_path = " + identifier(first) + ", public"));
  }

  @Override
  public Fetcher fetcher(OdbcStatement statement, List<Wire> wires, Execution execution) {
    return new BlockFetcher(statement, wires, execution);
  }

  @Override
  public Optional<String> interruption(String cursorName) {
    // By the cursor's unique name, since behind a pooler a process id may be another client's.
    return Optional.of(
        "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND strpos(query, %s) > 0"
            .formatted(text(cursorName)));
  }

  @Override
  public SourceQuery defaultSchema() {
    return SourceQuery.ofText("SELECT coalesce(current_schema(), 'public')::text", 1);
  }

  @Override
  public SourceQuery schemas() {
    return SourceQuery.ofText("SELECT nspname::text FROM pg_catalog.pg_namespace", 1);
  }

  @Override
  public SourceQuery tables(String schema) {
    return SourceQuery.ofText(
        """
        SELECT c.relname::text, CASE WHEN c.relkind IN ('v', 'm') THEN 'view' ELSE 'table' END
        FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = %s AND c.relkind IN ('r', 'p', 'f', 'v', 'm')
        """
            .formatted(text(schema)),
        2);
  }

  @Override
  public List<List<String>> columns(
      String schema, String table, Function<SourceQuery, List<List<String>>> ask) {
    return ask.apply(columns(schema, table));
  }

  private SourceQuery columns(String schema, String table) {
    // The recursion follows domains down to their base type. A foreign table's NOT NULL is
    // unchecked.
    return SourceQuery.ofText(
        """
        WITH RECURSIVE col AS (
          SELECT a.attnum, a.attname, a.atttypid AS type, a.atttypmod AS typmod, a.attcollation,
                 a.attnotnull AND c.relkind = 'r' AND NOT c.relhassubclass AS required
          FROM pg_catalog.pg_attribute a
          JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
          JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
          WHERE n.nspname = %s AND c.relname = %s AND a.attnum > 0 AND NOT a.attisdropped
          UNION ALL
          SELECT attnum, attname, t.typbasetype, t.typtypmod, attcollation, required
          FROM col JOIN pg_catalog.pg_type t ON t.oid = col.type AND t.typtype = 'd')
        SELECT attname::text,
               CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname::text ELSE '' END,
               typmod::text, required::text,
               (coalesce(o.collisdeterministic, true) AND getdatabaseencoding() = 'UTF8')::text
        FROM col JOIN pg_catalog.pg_type t ON t.oid = col.type AND t.typtype <> 'd'
        LEFT JOIN pg_catalog.pg_collation o ON o.oid = attcollation
        ORDER BY attnum
        """
            .formatted(text(schema), text(table)),
        5);
  }

  /**
   * The outer join gives one row of NULLs, which has the names and types of the subquery's rows.
   */
  @Override
  public List<List<String>> columnsOf(
      String subquery, Function<SourceQuery, List<List<String>>> ask) {
    String nulls =
        "(SELECT q.* FROM (SELECT) one LEFT JOIN (SELECT * FROM "
            + subquery
            + " q LIMIT 0) q ON true) r";
    List<String> names =
        ask
            .apply(SourceQuery.ofText("SELECT json_object_keys(row_to_json(r.*)) FROM " + nulls, 1))
            .stream()
            .map(row -> row.get(0))
            .toList();
    if (Set.copyOf(names).size() < names.size()) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "The query gives two columns the same name: " + String.join(", ", names),
          "List its columns, and give each a name of its own with AS");
    }
    // COALESCE takes a domain down to its base type.
    String types =
        names.stream()
            .map(name -> "pg_typeof(COALESCE(r." + identifier(name) + ", NULL))")
            .collect(joining(", "));
    List<List<String>> rows =
        ask.apply(
            SourceQuery.ofText(
                """
                SELECT CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname::text ELSE '' END
                FROM %s, unnest(ARRAY[%s]::oid[]) WITH ORDINALITY c(type, place)
                JOIN pg_catalog.pg_type t ON t.oid = c.type ORDER BY place
                """
                    .formatted(nulls, types),
                1));
    return Streams.zip(
            names.stream(),
            rows.stream(),
            (name, type) -> List.of(name, type.get(0), "-1", "false", "false"))
        .toList();
  }

  @Override
  public SourceColumn column(List<String> row) {
    int typmod = Integer.parseInt(row.get(2));
    Reading reading =
        switch (row.get(1)) {
          case "int2" -> new Reading(ColumnType.signed(16), "%s", Wire.LONG, true);
          case "int4" -> new Reading(ColumnType.signed(32), "%s", Wire.LONG, true);
          case "int8" -> new Reading(ColumnType.signed(64), "%s", Wire.LONG, true);
          case "oid" -> new Reading(ColumnType.signed(64), "%s::int8", Wire.LONG, false);
          case "bool" -> new Reading(ColumnType.BOOLEAN, "%s::bool::int4", Wire.LONG, true);
          // PostgreSQL's NaN is greater than every number.
          case "float4" -> new Reading(ColumnType.FLOAT32, "%s::float8", Wire.DOUBLE, false);
          case "float8" -> new Reading(ColumnType.FLOAT64, "%s", Wire.DOUBLE, false);
          case "numeric" -> new Reading(numeric(typmod), "%s::text", Wire.ASCII, true);
          case "money" ->
              new Reading(ColumnType.ANY_DECIMAL, "%s::numeric::text", Wire.ASCII, false);
          case "date" -> new Reading(ColumnType.DATE, "%s::text", Wire.ASCII, true);
          case "timestamp", "timestamptz" ->
              new Reading(
                  ColumnType.timestamp(typmod < 0 ? 6 : typmod), "%s::text", Wire.ASCII, true);
          case "text", "varchar" ->
              new Reading(ColumnType.TEXT, "%s", Wire.TEXT, Boolean.parseBoolean(row.get(4)));
          case "bytea" -> new Reading(ColumnType.BINARY, "%s", Wire.BINARY, false);
          // The type's own output: a cast to text would trim a char(n) and add /32 to an inet.
          default ->
              new Reading(
                  ColumnType.TEXT,
                  "CASE num_nulls(%1$s) WHEN 0 THEN concat(%1$s) END",
                  Wire.TEXT,
                  false);
        };
    Column column = new Column(row.get(0), reading.type, !Boolean.parseBoolean(row.get(3)));
    return new SourceColumn(
        row.get(1).equals("timestamptz") ? column.ofInstants() : column,
        reading.selection.formatted(identifier(row.get(0))),
        reading.wire,
        reading.comparable);
  }

  @Override
  public String operand(Column column, boolean ordering) {
    // Equality is exact under any deterministic collation, and so keeps the use of an index.
    return identifier(column.name())
        + (ordering && column.type().equals(ColumnType.TEXT) ? " COLLATE \"C\"" : "");
  }

  @Override
  public Optional<String> literal(Column column, Object value) {
    if (value instanceof String string) {
      return string.indexOf('\0') < 0 ? Optional.of(text(string)) : Optional.empty();
    }
    if (value instanceof LocalDateTime timestamp) {
      // The server would round digits beyond the microsecond.
      return timestamp.get(ChronoField.NANO_OF_SECOND) % 1000 == 0
          ? Optional.of("TIMESTAMP " + text(CellText.of(timestamp)))
          : Optional.empty();
    }
    if (value instanceof LocalDate date) {
      return Optional.of("DATE " + text(date.toString()));
    }
    return Optional.of(
        value instanceof BigDecimal number ? number.toPlainString() : value.toString());
  }

  private record Reading(ColumnType type, String selection, Wire wire, boolean comparable) {}

  private static ColumnType numeric(int typmod) {
    int precision = (typmod - TYPMOD_HEADER) >> 16;
    int scale = (typmod - TYPMOD_HEADER) & 0xFFFF;
    // A negative scale reads as a large one.
    return typmod < 0 || scale > precision
        ? ColumnType.ANY_DECIMAL
        : ColumnType.decimal(precision, scale);
  }
}
