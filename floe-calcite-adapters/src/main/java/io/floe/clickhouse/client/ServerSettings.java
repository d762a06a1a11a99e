package io.floe.clickhouse.client;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.config.option.SettingTemplate;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Asks a server which settings and values it accepts, and keeps the answers for the session. */
public final class ServerSettings {
  private final ClickHouseServer server;
  private final Set<Map.Entry<String, String>> accepted = ConcurrentHashMap.newKeySet();
  private volatile Set<String> names = Set.of();

  ServerSettings(ClickHouseServer server) {
    this.server = server;
  }

  /**
   * Has the server judge each setting in SQL first. As part of a URL, a name such as {@code user}
   * or {@code query} would be taken for something else.
   */
  public void check(Map<String, String> settings, Cancellation cancellation) {
    settings.forEach(
        (name, value) -> {
          if (!accepted.contains(Map.entry(name, value))) {
            check(name, value, cancellation);
            accepted.add(Map.entry(name, value));
          }
        });
  }

  public void forget() {
    accepted.clear();
    names = Set.of();
  }

  /** Leaves out what an older server does not have, and so does not need. */
  public Map<String, String> thoseKnown(Map<String, String> settings, Cancellation cancellation) {
    return Maps.filterKeys(settings, names(cancellation)::contains);
  }

  private void check(String name, String value, Cancellation cancellation) {
    boolean isKnown = names(cancellation).contains(name);
    if (isKnown && SettingTemplate.isIn(value)) {
      return;
    }
    try {
      server.trySetting(name, isKnown, value, cancellation);
    } catch (FloeException e) {
      if (e.code() != ErrorCode.CLICKHOUSE_FAILED) {
        throw e;
      }
      throw isKnown
          ? new FloeException(
              ErrorCode.BAD_OPTION,
              "The setting clickhouse." + name + " cannot take that value. " + e.problem(),
              "See its type in system.settings")
          : new FloeException(
              ErrorCode.BAD_OPTION,
              "The connection " + server.config().name() + " has no ClickHouse setting " + name,
              Spelling.suggest(name, names));
    }
  }

  private Set<String> names(Cancellation cancellation) {
    if (names.isEmpty()) {
      names =
          server.query("SELECT name FROM system.settings", cancellation).stream()
              .map(row -> row.get(0))
              .collect(ImmutableSet.toImmutableSet());
    }
    return names;
  }
}
