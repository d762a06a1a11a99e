package io.floe.ledger;

import io.floe.error.TargetState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What became of one {@code floe.load_key} on the tables of one name. It is stored, so no field is
 * renamed or removed.
 */
public record LoadKey(int formatVersion, String table, String loadKey, List<Use> uses) {
  /** The key's last try on one server. */
  public record Use(
      String url, @Nullable String databaseUuid, String runId, TargetState targetState) {}

  public static LoadKey unused(String table, String key) {
    return new LoadKey(StoredJson.FORMAT_VERSION, table, key, List.of());
  }

  /** The name under which it is stored. */
  public String id() {
    return StoredJson.digest(table, loadKey);
  }

  /** Absent if the key is free on that target. */
  public Optional<Use> lastUse(TargetId target) {
    return uses.stream().filter(use -> targetOf(use).isSameAs(target)).findFirst();
  }

  /** An untouched target frees the key. */
  public LoadKey with(TargetId target, String runId, TargetState state) {
    Stream<Use> ours =
        state == TargetState.UNTOUCHED
            ? Stream.empty()
            : Stream.of(new Use(target.url(), target.databaseUuid().orElse(null), runId, state));
    return new LoadKey(
        formatVersion,
        table,
        loadKey,
        Stream.concat(uses.stream().filter(use -> !targetOf(use).isSameAs(target)), ours).toList());
  }

  public TargetId targetOf(Use use) {
    return new TargetId(table, use.url, Optional.ofNullable(use.databaseUuid));
  }
}
