package io.floe.clickhouse.schema;

import io.floe.clickhouse.table.TargetTable;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The words in a created table's comment that name its entity. They are stored, so they never
 * change.
 */
public final class TableMark {
  private static final Pattern MARK = Pattern.compile("(?s)\\[Floe entity: (.*)]");

  private TableMark() {}

  public static String of(String entity) {
    return "[Floe entity: " + entity + "]";
  }

  public static Optional<String> entityOf(TargetTable table) {
    return MARK.matcher(table.comment()).results().findFirst().map(found -> found.group(1));
  }
}
