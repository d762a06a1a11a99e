package io.floe.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.floe.testing.SourceDatabase;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A source's table that changes at random from night to night, and the rows that its target must
 * then have.
 */
final class RandomTable {
  /**
   * A type in the words of every source, the one that it widens to, and how ClickHouse is to print
   * a value.
   */
  private enum Type {
    INTEGER("integer", "bigint", "toString(%s)"),
    DECIMAL("decimal(6,2)", "decimal(14,4)", "toString(toInt64(toDecimal128(%s, 4) * 10000))"),
    TEXT("varchar(20)", "varchar(200)", "hex(%s)"),
    DATE("date", "date", "substring(toString(%s), 1, 10)");

    final String narrow;
    final String wide;
    final String printed;

    Type(String narrow, String wide, String printed) {
      this.narrow = narrow;
      this.wide = wide;
      this.printed = printed;
    }
  }

  /** As the source takes it, and as the target prints it. */
  private record Value(String literal, String printed) {
    static final Value NULL = new Value("NULL", "\\N");
  }

  private static final Value GOOD = new Value("1", "1");
  private static final Value BAD = new Value("-1", "-1");

  final String name;
  private final Random random;
  private final SourceDatabase database;
  private final boolean hasKey;
  private final boolean isIncremental;
  private final boolean marks;
  private final Map<String, Type> columns = new LinkedHashMap<>();
  private final Set<String> widened = new HashSet<>();
  private final Map<Long, Map<String, Value>> rows = new TreeMap<>();

  /** Each key's last good row, as of the last run that was published. */
  private final Map<Long, Map<String, Value>> loaded = new TreeMap<>();

  private long clock;

  RandomTable(String name, SourceDatabase database, Random random) {
    this.name = name;
    this.random = random;
    this.database = database;
    this.hasKey = random.nextInt(4) > 0;
    this.isIncremental = hasKey && random.nextBoolean();
    this.marks = hasKey && random.nextInt(3) == 0;
  }

  /** Its entry under the mirror's tables. */
  String keys() {
    return "%s: { policy: { allow_empty: true }, schema: { checks: [{ name: good, expression: 'ok > 0' }] }%s%s }"
        .formatted(
            name,
            isIncremental ? ", incremental_mode: row, watermark: { column: version }" : "",
            marks ? ", sink: { accepted: { merge: { on_missing: mark } } }" : "");
  }

  String create() {
    return "CREATE TABLE %s (id integer %s, version integer, ok integer);\n"
            .formatted(name, hasKey ? "PRIMARY KEY" : "")
        + addColumn()
        + addColumn();
  }

  /** The script of one day's changes. */
  String change() {
    StringBuilder script = new StringBuilder(random.nextInt(4) == 0 ? addColumn() : "");
    String column = Iterables.get(columns.keySet(), random.nextInt(columns.size()));
    if (random.nextInt(3) == 0 && database != SourceDatabase.SQLITE && widened.add(column)) {
      script.append(alter(column, columns.get(column).wide));
    }
    if (random.nextInt(6) == 0 && database != SourceDatabase.SQLITE && widened.add("id")) {
      script.append(alter("id", "bigint"));
    }
    for (int left = random.nextInt(12); left > 0; left--) {
      long id =
          random.nextInt(12)
              + (widened.contains("id") && random.nextInt(4) == 0 ? 5_000_000_000L : 0);
      script.append("DELETE FROM %s WHERE id = %s;\n".formatted(name, id));
      Map<String, Value> old = rows.remove(id);
      if (random.nextInt(4) > 0) {
        script.append(insert(id, old));
      }
    }
    return script.toString();
  }

  /** A run has published it. */
  void published() {
    if (hasKey) {
      loaded.keySet().retainAll(rows.keySet());
    } else {
      loaded.clear();
    }
    loaded.putAll(Maps.filterValues(rows, row -> row.get("ok").equals(GOOD)));
  }

  /** It prints the target's current rows. */
  String query() {
    return "SELECT id, version, %s FROM $db.%s%s"
        .formatted(
            columns.entrySet().stream()
                .map(column -> column.getValue().printed.formatted(column.getKey()))
                .collect(joining(", ")),
            name,
            marks ? " WHERE __floe_deleted_at IS NULL" : "");
  }

  /** The rows that the query must give, leaving out those whose keys are {@link #outstanding}. */
  List<String> expected() {
    return Maps.filterValues(rows, row -> row.get("ok").equals(GOOD)).entrySet().stream()
        .map(
            row ->
                Stream.concat(Stream.of("version"), columns.keySet().stream())
                    .map(column -> row.getValue().getOrDefault(column, Value.NULL).printed)
                    .collect(joining("|", row.getKey() + "|", "")))
        .toList();
  }

  List<String> outstanding() {
    return hasKey
        ? Maps.filterValues(rows, row -> row.get("ok").equals(BAD)).keySet().stream()
            .map(String::valueOf)
            .toList()
        : List.of();
  }

  /** The outstanding keys whose earlier rows the target must still have. */
  List<String> kept() {
    return outstanding().stream().filter(id -> loaded.containsKey(Long.valueOf(id))).toList();
  }

  private String alter(String column, String type) {
    return (database == SourceDatabase.POSTGRES
            ? "ALTER TABLE %s ALTER %s TYPE %s;\n"
            : "ALTER TABLE %s MODIFY %s %s;\n")
        .formatted(name, column, type);
  }

  private String addColumn() {
    String column = "c" + columns.size();
    columns.put(column, Type.values()[random.nextInt(Type.values().length)]);
    Value filling = valueOf(column);
    rows.values().forEach(row -> row.put(column, filling));
    return "ALTER TABLE %1$s ADD %2$s %3$s;\nUPDATE %1$s SET %2$s = %4$s;\n"
        .formatted(name, column, columns.get(column).narrow, filling.literal);
  }

  private String insert(long id, Map<String, Value> old) {
    Map<String, Value> row = new LinkedHashMap<>();
    row.put("ok", random.nextInt(5) == 0 ? BAD : GOOD);
    String version = String.valueOf(++clock);
    // A row that a run has rejected may be mended with no new version, which only a replay finds.
    boolean isMendedQuietly = old != null && old.get("ok").equals(BAD) && random.nextBoolean();
    row.put("version", isMendedQuietly ? old.get("version") : new Value(version, version));
    columns.keySet().forEach(column -> row.put(column, valueOf(column)));
    rows.put(id, row);
    return "INSERT INTO %s (id, %s) VALUES (%s, %s);\n"
        .formatted(
            name,
            String.join(", ", row.keySet()),
            id,
            row.values().stream().map(Value::literal).collect(joining(", ")));
  }

  private Value valueOf(String column) {
    boolean isWide = widened.contains(column);
    long number =
        isWide
            ? random.nextLong(-9_000_000_000_000L, 9_000_000_000_000L)
            : random.nextInt(-999_999, 999_999);
    String text = List.of("", "a", "A", " a ", "é'|", "\\N").get(random.nextInt(6));
    String date =
        random.nextInt(8) == 0
            ? "9999-12-31"
            : LocalDate.ofEpochDay(random.nextInt(30_000)).toString();
    return random.nextInt(6) == 0
        ? Value.NULL
        : switch (columns.get(column)) {
          case INTEGER -> new Value(String.valueOf(number), String.valueOf(number));
          case DECIMAL ->
              new Value(
                  BigDecimal.valueOf(number, isWide ? 4 : 2).toPlainString(),
                  String.valueOf(isWide ? number : 100 * number));
          case TEXT ->
              new Value(
                  "'" + text.replace("'", "''") + "'",
                  HexFormat.of().withUpperCase().formatHex(text.getBytes(UTF_8)));
          case DATE -> new Value("'" + date + "'", date);
        };
  }
}
