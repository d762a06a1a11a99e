package io.floe.clickhouse.commit;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's change, in a publication. It is stored, so no field is renamed or removed.
 *
 * @param source the staging table that has the rows
 * @param rows how many it must have; null if that is not known, or if its merges may change it
 * @param partitions the ids of those that are still to be done. For an append, none means all
 * @param before for a replacement, the table as it must still be. For an append, as it was when
 *     last sent, or null if the user may not read system.parts
 * @param sent the try whose outcome is open, if there is one
 */
public record Step(
    Action action,
    TableName table,
    Topology.Kind kind,
    StagingRecord source,
    @Nullable Long rows,
    List<String> partitions,
    @Nullable TableFingerprint before,
    Progress progress,
    @Nullable Attempt sent) {
  /** How the rows get into the table. */
  public enum Action {
    ATTACH,
    REPLACE,
    EXCHANGE,
    /** The source takes the name of a table that does not exist yet. */
    CREATE;

    /** Whether it moves parts between tables. Else whole tables change their names. */
    boolean movesParts() {
      return this == ATTACH || this == REPLACE;
    }
  }

  /** How much of it is known to have taken effect. */
  public enum Progress {
    NONE,
    SOME,
    ALL
  }

  /** The id is that of its last statement. */
  public record Attempt(String queryId, Instant at) {}

  public static Step attach(TargetTable table, StagingRecord source, @Nullable Long rows) {
    return new Step(
        Action.ATTACH,
        table.name(),
        table.kind(),
        source,
        rows,
        List.of(),
        null,
        Progress.NONE,
        null);
  }

  public static Step replace(
      TargetTable table,
      StagingRecord source,
      long rows,
      Collection<String> partitions,
      TableFingerprint before) {
    return new Step(
        Action.REPLACE,
        table.name(),
        table.kind(),
        source,
        rows,
        List.copyOf(partitions),
        before,
        Progress.NONE,
        null);
  }

  public static Step exchange(
      TargetTable table, StagingRecord twin, @Nullable Long rows, TableFingerprint before) {
    return new Step(
        Action.EXCHANGE,
        table.name(),
        table.kind(),
        twin,
        rows,
        List.of(),
        before,
        Progress.NONE,
        null);
  }

  public static Step create(TargetTable table, StagingRecord twin) {
    return new Step(
        Action.CREATE,
        table.name(),
        table.kind(),
        twin,
        null,
        List.of(),
        null,
        Progress.NONE,
        null);
  }

  @JsonIgnore
  public boolean isDone() {
    return progress == Progress.ALL;
  }

  Step sentAs(@Nullable Attempt attempt) {
    return new Step(action, table, kind, source, rows, partitions, before, progress, attempt);
  }

  Step from(StagingRecord renamed) {
    return new Step(action, table, kind, renamed, rows, partitions, before, progress, sent);
  }

  Step over(List<String> listed, @Nullable TableFingerprint now) {
    return new Step(action, table, kind, source, rows, listed, now, progress, sent);
  }

  Step done() {
    return new Step(action, table, kind, source, rows, List.of(), before, Progress.ALL, null);
  }

  /** Some of it took effect, and those partitions are left. */
  Step partlyDone(List<String> left) {
    return new Step(action, table, kind, source, null, left, before, Progress.SOME, null);
  }

  /** Whether its table's name now stands for the table of that UUID. */
  boolean tableHas(String uuid, ClickHouseServer server) {
    return server
        .query("SELECT uuid FROM system.tables WHERE " + table.filter(), new Cancellation())
        .equals(List.of(List.of(uuid)));
  }
}
