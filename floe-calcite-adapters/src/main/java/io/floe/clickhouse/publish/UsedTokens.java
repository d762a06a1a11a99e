package io.floe.clickhouse.publish;

import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import io.floe.clickhouse.table.TargetTable;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;

/**
 * Remembers the deduplication tokens that a session has lately sent, so that reusing one for other
 * rows is refused.
 */
public final class UsedTokens {
  private static final int REMEMBERED = 10_000;

  private final Map<List<String>, HashCode> digests =
      CacheBuilder.newBuilder().maximumSize(REMEMBERED).<List<String>, HashCode>build().asMap();

  void check(TargetTable table, String token, HashCode rows) {
    if (!digests.getOrDefault(key(table, token), rows).equals(rows)) {
      throw new FloeException(
          ErrorCode.TOKEN_REUSED,
          "This session has sent other rows to "
              + table.name()
              + " under the same insert_deduplication_token, so ClickHouse would drop these",
          "Give each load a token of its own, or use floe.load_key");
    }
  }

  void add(TargetTable table, String token, HashCode rows) {
    digests.put(key(table, token), rows);
  }

  /** A table forgets its tokens when it is truncated. */
  void forget(TargetTable table) {
    digests.keySet().removeIf(key -> key.equals(key(table, key.get(2))));
  }

  private static List<String> key(TargetTable table, String token) {
    return List.of(table.uuid(), table.name().sql(), token);
  }
}
