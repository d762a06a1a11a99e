package io.floe.sql.procedure.diagnose;

import com.google.common.base.Strings;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.config.Entity;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.sql.bind.InsertPlanner;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.sql.system.SystemNamespace;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks every connection and entity, and gives a row for each. One that fails does not stop the
 * others.
 */
public final class Diagnosis {
  public static final List<Column> COLUMNS =
      List.of(
          Column.text("subject"),
          new Column("ok", ColumnType.BOOLEAN, false),
          Column.text("detail"),
          new Column("remedy", ColumnType.TEXT, true));

  private final SessionState session;
  private final Options options;
  private final Execution execution;
  private final Catalog catalog;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private final Map<String, ErrorCode> unreachable = new HashMap<>();

  private Diagnosis(SessionState session, Options options, Execution execution) {
    this.session = session;
    this.options = options;
    this.execution = execution;
    this.catalog = SystemNamespace.catalog(session, options, Optional.empty(), execution);
  }

  public static Relation of(SessionState session, Options options, Execution execution) {
    Diagnosis diagnosis = new Diagnosis(session, options, execution);
    diagnosis.tryConnections();
    diagnosis.tryEntities();
    diagnosis.tryReportFolder();
    return RowsRelation.of(COLUMNS, diagnosis.rows);
  }

  /** A database with two names is tried once, since each refused login may count towards a lock. */
  private void tryConnections() {
    Map<ConnectionConfig, Finding> tried = new HashMap<>();
    for (ConnectionConfig config : session.config().connections().values()) {
      Finding finding =
          tried.computeIfAbsent(
              config.named(""),
              unnamed -> attempt(new ConnectionCheck(catalog, config.name(), execution)::run));
      finding
          .failure()
          .filter(ErrorCode::isOfAConnection)
          .ifPresent(code -> unreachable.put(config.name(), code));
      add("connection " + config.name(), finding);
    }
  }

  private void tryEntities() {
    InsertPlanner planner = new InsertPlanner(session, catalog, options, execution.cancellation());
    for (Entity entity : session.config().entities()) {
      add(
          "entity " + entity.name(),
          entity.connections().stream()
              .filter(unreachable::containsKey)
              .findFirst()
              .map(
                  name ->
                      new Finding(
                          Optional.ofNullable(unreachable.get(name)),
                          "It was not tried, since it needs the connection " + name + ".",
                          "Mend that connection first."))
              .orElseGet(() -> attempt(new EntityCheck(entity, planner)::run)));
    }
  }

  /** It has a row only if it fails. */
  private void tryReportFolder() {
    try {
      session.ledger().checkWritable();
    } catch (FloeException e) {
      add("report.path", Finding.failed(e));
    }
  }

  private Finding attempt(Supplier<Finding> trial) {
    execution.cancellation().check();
    try {
      return trial.get();
    } catch (RuntimeException e) {
      execution.cancellation().check();
      return Finding.failed(execution.explain(e));
    }
  }

  private void add(String subject, Finding finding) {
    Redactor secrets = session.config().redactor();
    rows.add(
        new @Nullable Object[] {
          subject,
          finding.ok(),
          secrets.redact(finding.detail()),
          Strings.emptyToNull(secrets.redact(finding.remedy()))
        });
  }
}
