package io.floe.clickhouse.schema;

import static java.util.stream.Collectors.joining;

import io.floe.clickhouse.table.TargetTable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The words in a created table's comment that name its entity. They are stored, so they never
 * change.
 */
public final class TableMark {
  private static final Pattern MARK = Pattern.compile("(?s)\\[Floe entity: (.*)]");

  private TableMark() {}

  /** It also names the columns that masks drop, of which the table has no other trace. */
  public static String of(String entity, List<String> dropped) {
    return dropped.stream().map(column -> ofDropped(column) + " ").collect(joining())
        + "[Floe entity: "
        + entity
        + "]";
  }

  public static boolean drops(TargetTable table, String column) {
    return table.comment().contains(ofDropped(column));
  }

  private static String ofDropped(String column) {
    return "[Floe drops: " + column.toLowerCase(Locale.ROOT) + "]";
  }

  public static Optional<String> entityOf(TargetTable table) {
    return MARK.matcher(table.comment()).results().findFirst().map(found -> found.group(1));
  }
}
