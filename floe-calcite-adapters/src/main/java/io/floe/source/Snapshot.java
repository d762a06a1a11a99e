package io.floe.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.floe.batch.BatchRows;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A source whose queries all see the database as it was at one moment. Closing it ends the
 * snapshot, and leaves the source open.
 */
public final class Snapshot implements Source {
  private final Source source;
  private final BatchRows exporter;
  private final String joining;

  /** The query gives the snapshot's name, and its transaction stays open with its stream. */
  public Snapshot(Source source, SourceQuery export, Execution execution) {
    this.source = source;
    try (Cleanup opening = new Cleanup()) {
      this.exporter =
          opening.own(
              new BatchRows(
                  List.of(Column.text("name")), source.read(export, Map.of(), execution)));
      this.joining =
          source.dialect().snapshotImport(String.valueOf(requireNonNull(exporter.next())[0]));
      opening.handOver();
    }
  }

  /** A query that has a preparation has joined a snapshot that was taken within this one. */
  @Override
  public BatchStream read(SourceQuery query, Map<String, String> settings, Execution execution) {
    return source.read(
        query.preparation().isPresent() ? query : query.after(joining), settings, execution);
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
}
