package io.floe.source;

import java.util.List;

/** A table or view in a schema's listing. */
public record TableEntry(String name, boolean isView, String remarks) {
  public TableEntry(String name, boolean isView) {
    this(name, isView, "");
  }

  /** From rows of a name, "view" or anything else, and a comment. */
  public static List<TableEntry> of(List<List<String>> rows) {
    return rows.stream()
        .map(row -> new TableEntry(row.get(0), row.get(1).equals("view"), row.get(2)))
        .toList();
  }
}
