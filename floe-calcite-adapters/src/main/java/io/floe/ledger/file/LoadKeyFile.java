package io.floe.ledger.file;

import io.floe.error.TargetState;
import io.floe.ledger.LoadKeyUse;
import io.floe.ledger.StoredJson;
import io.floe.ledger.TargetId;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file that says what became of one {@code floe.load_key} on the tables of one name. */
record LoadKeyFile(Path root, TargetId target, String key) {
  /** A key's last try on one server. */
  record Use(String url, @Nullable String databaseUuid, String runId, TargetState targetState) {}

  private record Stored(int formatVersion, String table, String loadKey, List<Use> uses) {}

  Optional<LoadKeyUse> lastUse() {
    return uses()
        .filter(this::isHere)
        .findFirst()
        .map(use -> new LoadKeyUse(use.runId, use.targetState, file().toString()));
  }

  void store(String runId, TargetState state) {
    Stream<Use> ours =
        state == TargetState.UNTOUCHED
            ? Stream.empty()
            : Stream.of(new Use(target.url(), target.databaseUuid().orElse(null), runId, state));
    List<Use> uses = Stream.concat(uses().filter(use -> !isHere(use)), ours).toList();
    JsonFiles.writeDurably(
        file(), new Stored(StoredJson.FORMAT_VERSION, target.table(), key, uses));
  }

  /** A server is known by its URL, and by its database's UUID if it has one. */
  private boolean isHere(Use use) {
    return use.url.equals(target.url())
        || target.databaseUuid().filter(uuid -> uuid.equals(use.databaseUuid)).isPresent();
  }

  private Stream<Use> uses() {
    return JsonFiles.readIfPresent(file(), Stored.class).stream()
        .flatMap(stored -> stored.uses.stream());
  }

  private Path file() {
    return root.resolve("keys").resolve(JsonFiles.digest(target.table(), key) + ".json");
  }
}
