package io.floe.sql.catalog;

import io.floe.config.Words;
import io.floe.error.FloeException;
import io.floe.run.RunRecord;
import io.floe.run.RunStore;
import io.floe.source.TableEntry;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The schema {@code floe}. */
record RunNamespace(RunStore store, Optional<RunRecord> lastRun) implements Namespace {
  @Override
  public String label() {
    return "the schema floe";
  }

  @Override
  public List<TableEntry> tables() {
    return Arrays.stream(RunTable.values())
        .map(table -> new TableEntry(Words.of(table), false))
        .toList();
  }

  @Override
  public Relation relation(String table) {
    return RunRelation.of(RunTable.valueOf(table.toUpperCase(Locale.ROOT)), store, lastRun);
  }

  @Override
  public Optional<SourceNamespace> sibling(String name) {
    return Optional.empty();
  }

  @Override
  public FloeException notFound(String table) {
    return table.equalsIgnoreCase("violations") || table.equalsIgnoreCase("settings")
        ? FloeException.unsupported(
            "The table floe." + table, "Use floe.runs, floe.last_run or floe.rejected")
        : Namespace.super.notFound(table);
  }
}
