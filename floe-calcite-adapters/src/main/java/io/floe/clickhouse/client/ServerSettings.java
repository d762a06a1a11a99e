package io.floe.clickhouse.client;

import io.floe.batch.Cancellation;
import io.floe.config.option.SettingTemplate;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Asks a server which settings and values it accepts, and keeps the answers for the session. */
public final class ServerSettings {
  private final ClickHouseServer server;
  private final ClickHouseConnector connector;
  private final Set<Map.Entry<String, String>> accepted = ConcurrentHashMap.newKeySet();

  ServerSettings(ClickHouseServer server, ClickHouseConnector connector) {
    this.connector = connector;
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

  /** As {@link #check}, but leaves out what a read-only user may not change. */
  public Map<String, String> thoseAllowed(Map<String, String> settings, Cancellation cancellation) {
    Map<String, String> allowed = new TreeMap<>();
    settings.forEach(
        (name, value) -> {
          try {
            check(Map.of(name, value), cancellation);
            allowed.put(name, value);
          } catch (FloeException e) {
            if (e.fault().number() != ClickHouseErrors.READONLY) {
              throw e;
            }
          }
        });
    return allowed;
  }

  void forget() {
    accepted.clear();
  }

  private void check(String name, String value, Cancellation cancellation) {
    Set<String> names = server.features().settingNames(cancellation);
    boolean isKnown = names.contains(name);
    if (isKnown && SettingTemplate.isIn(value)) {
      return;
    }
    try {
      trySetting(name, isKnown, value, cancellation);
    } catch (FloeException e) {
      if (e.code() != ErrorCode.CLICKHOUSE_FAILED) {
        throw e;
      }
      throw isKnown
          ? new FloeException(
              ErrorCode.BAD_OPTION,
              "The setting clickhouse." + name + " cannot take that value. " + e.problem(),
              ClickHouseErrors.isOfASetting(e)
                  ? "Leave it out, or allow it in the profile of " + server.config().login()
                  : "See its type in system.settings",
              e.fault())
          : new FloeException(
              ErrorCode.BAD_OPTION,
              "The connection " + server.config().name() + " has no ClickHouse setting " + name,
              Spelling.suggest(name, names));
    }
  }

  /**
   * Has the server take a setting, and throws if it does not. A secret stays out of the statement,
   * which is logged.
   */
  private void trySetting(String name, boolean isKnown, String value, Cancellation cancellation) {
    boolean isSecret = connector.holdsASecret(value);
    if (isSecret && name.equals("log_comment")) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "The setting clickhouse.log_comment holds a secret, which ClickHouse would write to its query log",
          "Take the secret out of it");
    }
    if (isSecret && isKnown) {
      server.retrying(
          cancellation,
          () -> server.once("SELECT 1", connector.unlogged(Map.of(name, value)), cancellation));
    } else {
      server.query(
          "SELECT 1 SETTINGS %s = %s".formatted(Sql.name(name), isSecret ? "''" : Sql.text(value)),
          cancellation);
    }
  }
}
