package io.floe.clickhouse.publish;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.commit.Step;
import io.floe.clickhouse.merge.MergeRequirements;
import io.floe.clickhouse.merge.MergeSql;
import io.floe.clickhouse.staging.ShadowViews;
import io.floe.clickhouse.staging.StagedRows;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.clickhouse.staging.StagingTables;
import io.floe.clickhouse.table.CopySettings;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.Replicas;
import io.floe.clickhouse.table.RowPolicies;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.clickhouse.view.ViewGraph;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A staged load at one destination: its staging tables there, and the steps that publish them. */
final class DestinationLoad {
  private final Destination destination;
  private final WriteRequest request;
  private final TargetTable target;
  private final Cancellation cancellation;
  private final StagingTables tables;
  private final StagedRows staged;
  private final ShadowViews views;
  private final boolean mayBeFinishedLater;
  private final Optional<SideTable> keptKeys;
  private final Supplier<MergeSql> merge = Suppliers.memoize(this::newMerge);
  private @Nullable TableFingerprint atTheStart;

  /**
   * With the flag, the steps say how many rows they have, for the run that may have to finish them.
   */
  DestinationLoad(
      Destination destination, boolean mayBeFinishedLater, Publication.Context context) {
    this.destination = destination;
    this.request = destination.request();
    this.target = request.target();
    this.cancellation = context.cancellation();
    this.tables =
        new StagingTables(request.server(), context.stagingLog(), cancellation, context.warnings());
    this.staged = new StagedRows(request, tables, cancellation);
    this.views = new ShadowViews(request, destination.graph(), tables, cancellation);
    this.mayBeFinishedLater = mayBeFinishedLater;
    this.keptKeys =
        request.merge().deletes().areApplied()
            ? Optional.of(new SideTable(request, request.key(), tables, context))
            : Optional.empty();
  }

  ClickHouseServer server() {
    return request.server();
  }

  StagingTables tables() {
    return tables;
  }

  StagedRows staged() {
    return staged;
  }

  /** Absent unless the load deletes. */
  Optional<StagedRows> stagedKeys() {
    return keptKeys.map(SideTable::staged);
  }

  void keep(Batch keys) {
    keptKeys.orElseThrow().send(keys);
  }

  /** This early, since the source may be the target itself. */
  void begin() {
    if (destination.replaces() || target.isChanged()) {
      atTheStart = Replicas.fingerprint(server(), target, cancellation);
    }
  }

  /** Only once every batch is sent. */
  MergeSql merge() {
    return merge.get();
  }

  private MergeSql newMerge() {
    return new MergeSql(
        request,
        staged.table().name(),
        staged.rows(),
        keptKeys.flatMap(SideTable::finish),
        cancellation);
  }

  /**
   * Makes each table's new rows, and returns the steps that put them in place.
   *
   * @param overwritten what an overwrite replaces
   * @param moment at which a merge's versions begin and end
   */
  List<Step> prepare(Partitions overwritten, Instant moment) {
    boolean isOverwrite = request.mode().isOverwrite();
    boolean changesNoRow =
        isOverwrite
            ? overwritten.equals(Partitions.NONE)
            : staged.rows() == 0
                && !(request.merge().deletes().areApplied() && merge().changesMissingKeys());
    if (changesNoRow && !target.isChanged()) {
      return List.of();
    }
    if (!target.isNew()
        && (target.topology().feedsViews() || staged.rows() == 0 || target.isChanged())
        && !ViewGraph.of(
                server(), TargetTable.describe(server(), target.name(), cancellation), cancellation)
            .isLike(destination.graph())) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          target.name() + " or one of its views was altered after the load was planned",
          "Run the statement again");
    }
    // A statement whose answer is lost may have run in part, so each try fills new tables.
    return server()
        .retrying(
            cancellation,
            () ->
                !destination.replaces()
                    ? append()
                    : isOverwrite ? overwrite(overwritten) : rebuild(moment));
  }

  private List<Step> append() {
    Map<TableName, StagingRecord> copies = new LinkedHashMap<>();
    destination
        .graph()
        .viewTables()
        .forEach(table -> copies.put(table.name(), tables.holding(table, false)));
    // Before the rows are compacted, which may fold them.
    views.fill(copies, List.of(staged.table().name().sql()));
    staged.compact();
    List<Step> steps = new ArrayList<>();
    if (target.isChanged()) {
      TableReplacement next = replacement(target);
      checkUnchanged(next, Partitions.ALL);
      checkAllRowsAreVisible();
      steps.add(next.adding(staged.table()));
    } else {
      steps.add(
          Step.attach(
              target,
              staged.table(),
              mayBeFinishedLater
                  ? StagedRows.count(server(), staged.table().name(), cancellation)
                  : null));
    }
    copies.forEach(
        (name, copy) -> {
          long rows = StagedRows.compacted(server(), copy.name(), cancellation);
          if (rows > 0) {
            steps.add(Step.attach(destination.graph().table(name), copy, rows));
          }
        });
    return steps;
  }

  private List<Step> overwrite(Partitions overwritten) {
    TableReplacement next = replacement(target);
    checkUnchanged(next, overwritten);
    boolean keepsLost = !request.merge().lost().isEmpty() && !request.key().isEmpty();
    if (keepsLost || (target.isChanged() && !overwritten.isAll())) {
      checkAllRowsAreVisible();
    }
    if (keepsLost) {
      merge().copyStaged(next.newRows().name());
    }
    StagingRecord rows = keepsLost ? next.newRows() : staged.table();
    List<Step> viewSteps = rebuildViews(rows.name(), overwritten);
    staged.compact();
    return Stream.concat(next.with(rows, overwritten).stream(), viewSteps.stream()).toList();
  }

  private List<Step> rebuild(Instant moment) {
    checkAllRowsAreVisible();
    if (merge().leavesOnlyStagedRows()) {
      return overwrite(Partitions.ALL);
    }
    TableReplacement next = replacement(target);
    checkUnchanged(next, Partitions.ALL);
    TableName rows = next.newRows().name();
    Partitions rewritten = Partitions.ALL;
    if (MergeRequirements.rebuildsByPartition(target) && next.canKeepPartitions()) {
      Set<String> touched = Set.copyOf(merge().touchedPartitions());
      merge().rebuild(rows, Partitions.of(touched), moment);
      Set<String> added =
          Sets.difference(Set.copyOf(Partitions.filledIn(server(), rows, cancellation)), touched);
      if (!added.isEmpty()) {
        merge().carryOver(rows, Partitions.of(added));
      }
      rewritten = Partitions.of(Sets.union(touched, added));
    } else {
      merge().rebuild(rows, Partitions.ALL, moment);
    }
    if (rewritten.equals(Partitions.NONE)) {
      return List.of();
    }
    List<Step> viewSteps = rebuildViews(rows, rewritten);
    return Stream.concat(next.with(next.newRows(), rewritten).stream(), viewSteps.stream())
        .toList();
  }

  /** Takes the table that has all the new rows of the partitions that change. */
  private List<Step> rebuildViews(TableName rows, Partitions changed) {
    Map<TableName, TableReplacement> all = new LinkedHashMap<>();
    destination.graph().viewTables().forEach(table -> all.put(table.name(), replacement(table)));
    Map<TableName, String> aligned = changed.isAll() ? Map.of() : destination.aligned();
    Map<TableName, StagingRecord> copies =
        ImmutableMap.copyOf(Maps.transformValues(all, TableReplacement::newRows));
    Map<TableName, StagingRecord> whole =
        Maps.filterKeys(copies, table -> !aligned.containsKey(table));
    List<String> sources = new ArrayList<>(List.of(rows.sql()));
    views.fill(Maps.filterKeys(copies, aligned::containsKey), sources);
    if (!changed.isAll() && !copies.isEmpty()) {
      checkAllRowsAreVisible();
      sources.add(MergeSql.rowsOf(target, Partitions.ALL, "NOT " + changed.filter()));
    }
    views.fill(whole, sources);
    List<Step> steps = new ArrayList<>();
    all.forEach(
        (table, next) -> {
          String key = aligned.get(table);
          next.with(
                  next.newRows(),
                  key == null ? Partitions.ALL : partitionsOfView(table, key, rows, changed))
              .ifPresent(steps::add);
        });
    return steps;
  }

  /**
   * Those that come from the changed ones, whether or not the target still has their rows. The key
   * is as in {@link Destination#aligned}.
   */
  private Partitions partitionsOfView(
      TableName view, String key, TableName rows, Partitions changed) {
    String sql =
        "SELECT DISTINCT _partition_id FROM %s WHERE (%s) IN (SELECT %s FROM %s UNION ALL SELECT %3$s FROM %s WHERE %s)"
            .formatted(
                view.sql(),
                key,
                String.join(", ", target.partitionKeyParts()),
                rows.sql(),
                target.name().sql(),
                changed.filter());
    Map<String, String> settings =
        CopySettings.over(Map.of("transform_null_in", "1", "final", "0"), server(), cancellation);
    return Partitions.of(
        Lists.transform(server().work(sql, settings, cancellation), row -> row.get(0)));
  }

  private TableReplacement replacement(TargetTable table) {
    return new TableReplacement(
        server(), table, destination.swaps(table), mayBeFinishedLater, tables, cancellation);
  }

  private void checkUnchanged(TableReplacement next, Partitions replaced) {
    TableFingerprint earlier = requireNonNull(atTheStart);
    if (replaced.isAll()
        ? next.before().differsFrom(earlier)
        : next.before().differsIn(replaced, earlier)) {
      throw TableFingerprint.changed(target.name());
    }
  }

  private void checkAllRowsAreVisible() {
    if (!target.isNew() && RowPolicies.hideRows(server(), target.name(), cancellation)) {
      throw request.unfit(
          "has rows that a row policy hides from this user, and a rebuild would lose them",
          "Load it as a user who sees every row");
    }
  }
}
