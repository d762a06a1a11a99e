package io.floe.ledger.file;

import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an incremental entity's runs leave for the next, apart from the target's own rows. Its
 * writer has the table's turn.
 */
public final class WatermarkState {
  private final Path file;
  private final String table;
  private final String entity;

  /**
   * The stored facts. A field may be added, but none is renamed or removed within a format version.
   *
   * @param readAt when the last published run began to read
   * @param unsettled the last run, if it left the target partial or unknown
   */
  public record State(@Nullable Instant readAt, @Nullable Start unsettled) {
    public static final State NONE = new State(null, null);
  }

  /**
   * Where a run started.
   *
   * @param from null if it read everything
   */
  public record Start(String runId, String column, @Nullable String from) {}

  private record Stored(int formatVersion, String table, String entity, State state) {}

  /** The server is its database's UUID, or else its URL. */
  public WatermarkState(RunStore store, String server, String table, String entity) {
    this.file =
        store
            .root()
            .resolve("watermarks")
            .resolve(StoredJson.digest(server, table, entity) + ".json");
    this.table = table;
    this.entity = entity;
  }

  public State read() {
    return StoredJson.readIfPresent(file, Stored.class).map(Stored::state).orElse(State.NONE);
  }

  public void store(State state) {
    StoredJson.writeDurably(file, new Stored(StoredJson.FORMAT_VERSION, table, entity, state));
  }
}
