package io.floe.source;

import java.util.List;
import java.util.Optional;

/**
 * The ranges of a split read. It owns their snapshot, which readers can join until it is closed.
 */
public record SourceRanges(List<List<String>> conditions, Optional<Snapshot> snapshot)
    implements AutoCloseable {
  public List<SourceRange> ranges() {
    return conditions.stream()
        .map(range -> new SourceRange(range, snapshot.map(Snapshot::name).orElse(null)))
        .toList();
  }

  @Override
  public void close() {
    snapshot.ifPresent(Snapshot::close);
  }
}
