package io.floe.sql.procedure.diagnose;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.mirror.MirrorTables;
import io.floe.mirror.TableListing;
import io.floe.sql.bind.InsertPlanner;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.catalog.SourceNamespace;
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
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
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
    diagnosis.tryEntities(session.config().entities(), MirrorTables.NONE);
    session.config().mirrors().forEach(diagnosis::tryMirror);
    diagnosis.tryLedger();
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

  private void tryEntities(List<Entity> entities, MirrorTables mirrored) {
    for (Entity entity : entities) {
      InsertPlanner planner =
          new InsertPlanner(
              session,
              SystemNamespace.catalog(session, options, Optional.empty(), execution),
              options,
              mirrored,
              Set.of());
      add(
          "entity " + entity.name(),
          untried(entity.connections())
              .orElseGet(() -> attempt(new EntityCheck(entity, planner)::run)));
    }
  }

  private void tryMirror(Mirror mirror) {
    AtomicReference<MirrorTables> found = new AtomicReference<>(MirrorTables.NONE);
    add(
        "mirror " + mirror.name(),
        untried(List.of(mirror.from().connection(), mirror.to().connection()))
            .orElseGet(
                () ->
                    attempt(
                        () -> {
                          SourceNamespace source = catalog.connection(mirror.from().connection());
                          TableListing listing = source.listing(mirror);
                          List<String> tables = listing.tables();
                          found.set(
                              MirrorTables.describe(
                                  mirror, listing, tables, source.database().source(), execution));
                          return Finding.fine(
                              "It finds "
                                  + tables.size()
                                  + (tables.size() == 1 ? " table." : " tables."));
                        })));
    MirrorTables tables = requireNonNull(found.get());
    tryEntities(tables.entities(), tables);
  }

  private Optional<Finding> untried(List<String> connections) {
    return connections.stream()
        .filter(unreachable::containsKey)
        .findFirst()
        .map(
            name ->
                new Finding(
                    Optional.ofNullable(unreachable.get(name)),
                    "It was not tried, since it needs the connection " + name + ".",
                    "Mend that connection first."));
  }

  /** It has a row only if it fails. */
  private void tryLedger() {
    try {
      session.ledger(execution.cancellation()).checkWritable();
    } catch (FloeException e) {
      add(
          session.config().report().clickHouse().isPresent() ? "report" : "report.path",
          Finding.failed(e));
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
