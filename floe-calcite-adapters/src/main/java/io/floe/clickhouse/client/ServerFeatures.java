package io.floe.clickhouse.client;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a server can do. Each question is asked once in a session, and no other class knows which
 * release brought what.
 */
public final class ServerFeatures {
  /** A balancer that takes its servers in turn shows at the second. */
  private static final int LOOKS_FOR_OTHER_SERVERS = 4;

  private static final String FACTS =
      "SELECT %s, version(), toYear(toDateTime64('9999-12-31 00:00:00', 3, 'UTC')) = 9999"
          .formatted(ServerPin.SERVER_ID);

  /** A statement that older releases lack. */
  public enum Syntax {
    CHECK_GRANT,
    ATTACH_PARTITION_ALL
  }

  /** A setting as the user's profile has it. */
  private record Setting(boolean changeable, boolean obsolete) {}

  /** Behind a balancer, these are the oldest server's. */
  private record Facts(List<String> servers, int release, boolean wideTimestamps) {}

  private final ClickHouseServer server;
  private final Set<Syntax> refused = ConcurrentHashMap.newKeySet();
  private volatile Map<String, Setting> settings = Map.of();
  private volatile @Nullable Facts facts;

  ServerFeatures(ClickHouseServer server) {
    this.server = server;
  }

  /** The ids of the servers that have been seen to answer the URL. */
  public List<String> servers(Cancellation cancellation) {
    return facts(cancellation).servers;
  }

  /** Looks again, and longer, after a sign that another server has answered. */
  public boolean findsSeveralServers(Cancellation cancellation) {
    Facts found = ask(8 * LOOKS_FOR_OTHER_SERVERS, cancellation);
    facts = found;
    return found.servers.size() > 1;
  }

  /**
   * Whether a DateTime64 holds the years 1 to 9999. Before 26.6 it shows and partitions them as
   * 1900 to 2299.
   */
  public boolean hasWideTimestamps(Cancellation cancellation) {
    return facts(cancellation).wideTimestamps && facts(cancellation).release >= 2606;
  }

  /** Whether a restart soon after REPLACE PARTITION brings a plain table's replaced rows back. */
  public boolean revivesReplacedRows(Cancellation cancellation) {
    return facts(cancellation).release < 2607;
  }

  /** True until the server has shown otherwise. */
  public boolean takes(Syntax syntax, Cancellation cancellation) {
    return !refused.contains(syntax)
        && (syntax != Syntax.ATTACH_PARTITION_ALL || facts(cancellation).release >= 2408);
  }

  /**
   * Remembers it, and returns true, if that failure of the statement says that the server lacks it.
   */
  public boolean learnsItLacks(Syntax syntax, FloeException failure) {
    boolean lacks =
        Set.of(48, ClickHouseErrors.SYNTAX_ERROR, 344).contains(failure.fault().number());
    return lacks && refused.add(syntax);
  }

  /** Leaves out what this release does not have, and so does not need. */
  public Map<String, String> thoseKnown(Map<String, String> wanted, Cancellation cancellation) {
    return those(wanted, setting -> !setting.obsolete, cancellation);
  }

  /**
   * Also leaves out what the user's profile has locked. It is for settings that no promise rests
   * on.
   */
  public Map<String, String> thoseChangeable(
      Map<String, String> wanted, Cancellation cancellation) {
    return those(wanted, setting -> !setting.obsolete && setting.changeable, cancellation);
  }

  Set<String> settingNames(Cancellation cancellation) {
    return settings(cancellation).keySet();
  }

  void forget() {
    refused.clear();
    settings = Map.of();
    facts = null;
  }

  private Map<String, String> those(
      Map<String, String> wanted, Predicate<Setting> usable, Cancellation cancellation) {
    Map<String, Setting> known = settings(cancellation);
    return Maps.filterKeys(wanted, name -> known.containsKey(name) && usable.test(known.get(name)));
  }

  private Map<String, Setting> settings(Cancellation cancellation) {
    if (settings.isEmpty()) {
      settings =
          server
              .query(
                  "SELECT name, readonly = 0 AND min IS NULL AND max IS NULL, is_obsolete FROM system.settings",
                  cancellation)
              .stream()
              .collect(
                  ImmutableMap.toImmutableMap(
                      row -> row.get(0),
                      row -> new Setting(row.get(1).equals("1"), row.get(2).equals("1"))));
    }
    return settings;
  }

  private Facts facts(Cancellation cancellation) {
    Facts known = facts;
    if (known == null) {
      known = ask(LOOKS_FOR_OTHER_SERVERS, cancellation);
      facts = known;
    }
    return known;
  }

  private Facts ask(int times, Cancellation cancellation) {
    List<List<String>> answers =
        Stream.generate(() -> server.rowFromAnyServer(FACTS, cancellation)).limit(times).toList();
    return new Facts(
        answers.stream().map(row -> row.get(0)).distinct().toList(),
        answers.stream().mapToInt(row -> release(row.get(1))).min().orElseThrow(),
        answers.stream().allMatch(row -> row.get(2).equals("1")));
  }

  /** 24.3.18.7 is 2403. */
  private static int release(String version) {
    List<String> parts = Splitter.on('.').splitToList(version);
    return Integer.parseInt(parts.get(0)) * 100 + Integer.parseInt(parts.get(1));
  }
}
