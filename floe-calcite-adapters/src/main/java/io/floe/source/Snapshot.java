package io.floe.source;

import static java.util.Objects.requireNonNull;

import io.floe.batch.BatchRows;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Column;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A source whose queries all see the database as it was at one moment. Closing it ends the
 * snapshot, and leaves the source open.
 */
public final class Snapshot implements Source {
  private final Source source;
  private final Cleanup exporter;
  private final String name;
  private final Instant takenAt;
  private final boolean mayBeLeft;
  private final AtomicBoolean isLost = new AtomicBoolean();

  /**
   * @param export gives the snapshot's name, and its transaction stays open with its stream
   * @param mayBeLeft whether queries go on without it once its connection is lost
   */
  public Snapshot(Source source, SourceQuery export, boolean mayBeLeft, Execution execution) {
    this.mayBeLeft = mayBeLeft;
    this.source = source;
    try (Cleanup opening = new Cleanup()) {
      BatchRows rows =
          opening.own(
              new BatchRows(
                  List.of(Column.text("name")), source.read(export, Map.of(), execution)));
      this.name = String.valueOf(requireNonNull(rows.next())[0]);
      this.takenAt = Instant.now();
      this.exporter = opening.handOver();
    }
  }

  /** Joins one that another process holds. */
  public Snapshot(Source source, String name, boolean mayBeLeft) {
    this.mayBeLeft = mayBeLeft;
    this.source = source;
    this.name = name;
    this.takenAt = Instant.now();
    this.exporter = new Cleanup();
  }

  /** One for those queries, if their database can share it. */
  public static Optional<Snapshot> of(Source source, List<String> queries, Execution execution) {
    return source
        .dialect()
        .snapshotExport(queries)
        .map(sql -> new Snapshot(source, SourceQuery.ofText(sql, 1), false, execution));
  }

  /** A query that has a preparation has joined a snapshot that was taken within this one. */
  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    if (query.preparation().isEmpty() && !isLost.get()) {
      try {
        return source.read(query.after(source.dialect().snapshotImport(name)), settings, execution);
      } catch (FloeException e) {
        if (e.code() != ErrorCode.SOURCE_FAILED || canBeJoined(execution)) {
          throw e;
        }
        if (!mayBeLeft) {
          throw new FloeException(
              ErrorCode.CONNECTION_LOST,
              "The connection that held the source's snapshot was lost",
              "Run the statement again. With floe.retries above 0, a mirror goes on without its snapshot");
        }
        if (!isLost.getAndSet(true)) {
          execution.warn(
              ErrorCode.LOAD_RESTARTED.warning(
                  "The connection that held the source's snapshot was lost, so the remaining tables are read as they are now."));
        }
      }
    }
    return source.read(query, settings, execution);
  }

  public String name() {
    return name;
  }

  /** Just after it was taken, or joined. */
  public Instant takenAt() {
    return takenAt;
  }

  @Override
  public String family() {
    return source.family();
  }

  @Override
  public Dialect dialect() {
    return source.dialect();
  }

  @Override
  public Optional<TypeHint> hint(Column column, String declared) {
    return source.hint(column, declared);
  }

  @Override
  public String product(Execution execution) {
    return source.product(execution);
  }

  @Override
  public SourceCatalog catalog(Map<String, String> settings, Execution execution) {
    return source.catalog(settings, execution);
  }

  @Override
  public void refresh() {
    source.refresh();
  }

  @Override
  public void close() {
    exporter.close();
  }

  private boolean canBeJoined(Execution execution) {
    try {
      return !CatalogQueries.drain(
              source.read(
                  SourceQuery.ofText("SELECT 'joined'", 1)
                      .after(source.dialect().snapshotImport(name)),
                  Map.of(),
                  execution))
          .isEmpty();
    } catch (FloeException e) {
      if (e.code() != ErrorCode.SOURCE_FAILED) {
        throw e;
      }
      return false;
    }
  }
}
