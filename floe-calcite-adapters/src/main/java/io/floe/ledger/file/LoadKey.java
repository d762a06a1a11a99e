package io.floe.ledger.file;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of one {@code floe.load_key} on one table. Its writer has the table's turn. */
public final class LoadKey {
  private final Path file;
  private final String table;
  private final String key;
  private final String url;
  private final Optional<String> databaseUuid;

  /** A key's last try on one server. */
  public record Use(
      String url, @Nullable String databaseUuid, String runId, TargetState targetState) {}

  private record Stored(int formatVersion, String table, String loadKey, List<Use> uses) {}

  /** A server is known by its URL, and by its database's UUID if it has one. */
  public LoadKey(
      RunStore store, String table, String key, String url, Optional<String> databaseUuid) {
    this.file = store.root().resolve("keys").resolve(StoredJson.digest(table, key) + ".json");
    this.table = table;
    this.key = key;
    this.url = url;
    this.databaseUuid = databaseUuid;
  }

  /** The run that published it, if any. Throws if its last try is not settled. */
  public Optional<String> publishedBy() {
    Optional<Use> last = uses().stream().filter(this::isHere).findFirst();
    if (last.isPresent() && last.get().targetState != TargetState.PUBLISHED) {
      throw new FloeException(
          ErrorCode.LOAD_KEY_UNSETTLED,
          "The load key '%s' was last tried by run %s, which left the target's state %s"
              .formatted(key, last.get().runId, last.get().targetState),
          "Look for that run's rows in the target. If they are all there, the load is done. Else"
              + " remove any that are, then load with a new key or delete "
              + file);
    }
    return last.map(Use::runId);
  }

  /** An untouched target leaves the key free. */
  public void store(String runId, TargetState state) {
    Stream<Use> ours =
        state == TargetState.UNTOUCHED
            ? Stream.empty()
            : Stream.of(new Use(url, databaseUuid.orElse(null), runId, state));
    StoredJson.writeDurably(
        file,
        new Stored(
            StoredJson.FORMAT_VERSION,
            table,
            key,
            Stream.concat(uses().stream().filter(use -> !isHere(use)), ours).toList()));
  }

  private boolean isHere(Use use) {
    return use.url.equals(url)
        || databaseUuid.filter(uuid -> uuid.equals(use.databaseUuid)).isPresent();
  }

  private List<Use> uses() {
    return StoredJson.readIfPresent(file, Stored.class).map(Stored::uses).orElse(List.of());
  }
}
