package io.floe.load.plan;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.clickhouse.schema.SchemaChange;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.WriteMode;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.DateRangeRule;
import io.floe.ledger.SchemaMismatch;
import io.floe.ledger.StoredJson;
import io.floe.ledger.TargetId;
import io.floe.source.Snapshot;
import io.floe.source.SourceRange;
import io.floe.source.SourceRanges;
import io.floe.type.Cell;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A load that is ready to run: where its rows come from, their rules, and where they go.
 *
 * @param dates stops the load at a date for which a column can be widened
 * @param rejectTable present for a ClickHouse {@code sink.rejected}
 * @param provenance worked out only if lineage is sent
 */
public record LoadPlan(
    LoadIdentity identity,
    Purpose purpose,
    Rows rows,
    Contract contract,
    PublishStrategy strategy,
    SchemaMismatch mismatch,
    SchemaChange change,
    DateRangeRule dates,
    Optional<RejectTable> rejectTable,
    Optional<IncrementalStart> increment,
    Provenance provenance) {
  /** What its rows are read for. */
  public enum Purpose {
    INSERT,
    /** An entity's own load, which alone may delete. */
    RUN,
    /** Only the rows of an entity's outstanding rejects. */
    REPLAY,
    /** To be compared with the target, which is not changed. */
    VERIFY
  }

  /** The query of a load. */
  public interface Rows {
    BatchStream all(Execution execution);

    /**
     * At least the rows from that watermark on, and those with these keys. Each key is as a stored
     * reject has it.
     */
    BatchStream some(Optional<Cell> start, List<Map<String, String>> keys, Execution execution);

    /** The primary key's columns of all its rows, in the key's order. */
    BatchStream keys(Execution execution);

    /** Whether it holds a variable, and so may give another part of its source each time. */
    boolean varies();

    /** Its mirror's, if it gives the rows of an earlier moment than when it is read. */
    Optional<Snapshot> snapshot();

    /** Whether it is read in ranges of the very values that go into that column. */
    boolean isSplitBy(ColumnMapping column);

    /** Of the rows from that watermark on. Absent unless each range can be read by itself. */
    Optional<SourceRanges> ranges(Optional<Cell> start, Execution execution);

    /** One of those, for a plan that another process has bound alike. */
    Rows range(SourceRange range);

    /** As text, which may hold secrets. It is the same however the read is split. */
    String operators();

    /** Takes the index of each rejected row. */
    void reject(long index);
  }

  /** A table that gets a copy of the rejected rows. Its label is its name in SQL. */
  public record RejectTable(String label, Contract contract, PublishStrategy strategy) {}

  public WriteRequest request() {
    return strategy.request();
  }

  /** The accepted rows', and then the rejected rows' if they have a table. */
  public List<PublishStrategy> strategies() {
    return Stream.concat(Stream.of(strategy), rejectTable.map(RejectTable::strategy).stream())
        .toList();
  }

  public boolean isDryRun() {
    return identity.options().dryRun();
  }

  public TargetId target() {
    return TargetId.of(request());
  }

  /**
   * Refuses a load that depends on the target's rows, if each server behind a balancer has its own.
   */
  public void checkSeesWholeTarget() {
    if (strategy.isOneOfSeveralTables() && readsTarget()) {
      throw request()
          .unfit(
              "is not replicated, and several servers answer at "
                  + request().server().config().url()
                  + ", so the load would see the rows of only one of them",
              "Give url the address of one server, not a balancer's, or load a Replicated or a Distributed table");
    }
  }

  /** Under a user's token, a repeated load must send the same rows again. */
  public boolean probesKeys() {
    return identity.mode() == WriteMode.APPEND
        && !contract.schema().keys().isEmpty()
        && !request().hasUserToken()
        && !request().target().isNew();
  }

  /** Whether what it does depends on the rows that the target has. */
  public boolean readsTarget() {
    return identity.mode() != WriteMode.APPEND || probesKeys() || increment.isPresent();
  }

  /** Whether another load of the same table could make it wrong. */
  public boolean takesTurns() {
    return readsTarget()
        || identity.options().loadKey().isPresent()
        || hasKey()
        || request().target().isChanged();
  }

  public boolean hasKey() {
    return !contract.schema().primaryKey().isEmpty();
  }

  public List<ColumnMapping> keyMappings() {
    return contract.mappingsOf(contract.schema().primaryKey());
  }

  /**
   * Whether ranges can pass the gate apart: equal keys are then in one range, and no rule needs all
   * the rows.
   */
  public boolean judgesRangesApart() {
    return contract.assertions().isEmpty()
        && contract.schema().keys().stream()
            .allMatch(
                key ->
                    contract.mappingsOf(key).stream()
                        .anyMatch(column -> rows.isSplitBy(column) && column.keepsValuesApart()));
  }

  /** Equal for two plans that read the same columns, and store the same for the same values. */
  public String digest() {
    return StoredJson.digest(
        rows.operators(),
        target().table(),
        contract.mappings().stream()
            .map(
                column ->
                    List.of(
                        column.name(),
                        column.targetType(),
                        column.input().map(ColumnMapping.Input::column),
                        // A hash's key comes from each process's own environment.
                        column.mask().map(mask -> mask.apply(new byte[1], 1))))
            .toList()
            .toString());
  }

  public LoadPlan reading(SourceRange range) {
    return new LoadPlan(
        identity,
        purpose,
        rows.range(range),
        contract,
        strategy,
        mismatch,
        change,
        dates,
        rejectTable,
        increment,
        provenance);
  }
}
