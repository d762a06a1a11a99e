package io.floe.sql.system;

import com.google.common.collect.Lists;
import io.floe.batch.Execution;
import io.floe.config.option.Keywords;
import io.floe.config.option.Options;
import io.floe.ledger.Ledger;
import io.floe.ledger.RunRecord;
import io.floe.source.TableEntry;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Namespace;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.type.Column;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The schema {@code floe}, with the tables of runs and of settings.
 *
 * @param lastRun the session's, as it was when the statement began
 * @param ownRun the statement's, which it must not read while it writes it
 */
public record SystemNamespace(
    SessionState session,
    Ledger ledger,
    Options options,
    List<RunRecord> lastRun,
    Optional<String> ownRun)
    implements Namespace {

  private static final String OUTSTANDING = "outstanding";
  private static final String SETTINGS = "settings";
  private static final List<Column> SETTING_COLUMNS =
      List.of(Column.text("name"), Column.text("setting"), Column.text("origin"));

  /** Every schema of a statement, with this one. */
  public static Catalog catalog(
      SessionState session, Options options, Optional<String> ownRun, Execution execution) {
    return new Catalog(
        session,
        options,
        execution,
        new SystemNamespace(
            session, session.ledger(execution.cancellation()), options, session.lastRun(), ownRun),
        (entity, catalog) -> QueryView.of(entity, catalog, options));
  }

  @Override
  public String label() {
    return "the schema floe";
  }

  @Override
  public List<TableEntry> tables() {
    return Stream.concat(
            Arrays.stream(RunTable.values()).map(Keywords::of), Stream.of(OUTSTANDING, SETTINGS))
        .map(table -> new TableEntry(table, false))
        .toList();
  }

  @Override
  public Relation relation(String table) {
    if (table.equals(OUTSTANDING)) {
      return OutstandingRows.of(ledger.outstanding());
    }
    if (table.equals(SETTINGS)) {
      return RowsRelation.of(
          SETTING_COLUMNS,
          Lists.transform(
              session.settings(options),
              setting ->
                  new Object[] {
                    setting.name(),
                    session.config().redactor().redact(setting.value()),
                    setting.origin()
                  }));
    }
    RunTable runs = RunTable.valueOf(table.toUpperCase(Locale.ROOT));
    return new RunRelation(
        this, runs, IntStream.range(0, runs.columns().size()).boxed().toList(), Optional.empty());
  }

  /** Of those runs, or of all. The session's last run is known even if it could not be stored. */
  List<RunRecord> records(RunTable table, Optional<Set<String>> runIds) {
    if (table == RunTable.LAST_RUN) {
      return lastRun;
    }
    Collection<String> wanted = runIds.isPresent() ? runIds.get() : ledger.runIds();
    return ledger.records(wanted.stream().filter(id -> !ownRun.equals(Optional.of(id))).toList());
  }
}
