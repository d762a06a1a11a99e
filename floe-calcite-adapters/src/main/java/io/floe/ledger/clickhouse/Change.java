package io.floe.ledger.clickhouse;

import io.floe.ledger.StoredJson;
import org.jspecify.annotations.Nullable;

/**
 * A new value for an entry.
 *
 * @param value JSON, or null if the entry is removed
 */
record Change(String key, @Nullable String value) {
  static Change put(String key, Object document) {
    return new Change(key, StoredJson.text(document));
  }

  static Change remove(String key) {
    return new Change(key, null);
  }

  boolean isLive() {
    return key.startsWith(Kind.LIVE);
  }

  boolean removes() {
    return value == null;
  }
}
