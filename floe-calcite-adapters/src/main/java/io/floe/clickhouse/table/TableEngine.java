package io.floe.clickhouse.table;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.floe.clickhouse.client.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A table's engine, and all that follows from its name.
 *
 * @param clause with its arguments, keys and settings
 */
public record TableEngine(String name, String clause, String sortingKey) {
  /** Matches the names of the engines whose merges can leave no row of a key. */
  static final String CANCELS_ROWS = "Collapsing|Summing";

  private static final Pattern ON_ONE_SERVER =
      Pattern.compile(
          "(Replacing|Summing|Aggregating|Collapsing|VersionedCollapsing|Coalescing|Graphite)?MergeTree");

  /** What a Distributed table's rows are spread over, and by what. */
  public record Distribution(String cluster, TableName table, Optional<String> shardingKey) {}

  public boolean isMergeTree() {
    return name.endsWith("MergeTree");
  }

  public boolean isView() {
    return name.equals("View");
  }

  /** Whether it keeps only the last row of each sorting key. */
  public boolean isReplacing() {
    return name.endsWith("ReplacingMergeTree");
  }

  /** Whether it is a MergeTree that never adds rows up or cancels them out. */
  public boolean keepsValues() {
    return name.matches("(Replicated|Shared)?(Replacing)?MergeTree");
  }

  /** Whether an insert ends at this table. Other engines pass their rows on. */
  public boolean takesRowsItself() {
    return isMergeTree() || name.matches("Memory|.*Log|Null");
  }

  /** Whether TRUNCATE leaves it with no rows. */
  public boolean isTruncatable() {
    return isMergeTree() || name.matches("Memory|Log|TinyLog|StripeLog|Set|Join|EmbeddedRocksDB");
  }

  /** The column that decides which row a ReplacingMergeTree keeps. */
  public Optional<String> versionColumn() {
    return namedColumns().stream().findFirst();
  }

  /** A column whose other values would make a merge of the table fail. */
  public record Flag(String column, Set<Long> allowed) {}

  /** The deleted flag of a ReplacingMergeTree, or the sign of a collapsing one. */
  public Optional<Flag> flag() {
    List<String> names = namedColumns();
    if (name.endsWith("CollapsingMergeTree") && !names.isEmpty()) {
      return Optional.of(new Flag(names.get(0), ImmutableSet.of(-1L, 1L)));
    }
    return isReplacing() && names.size() > 1
        ? Optional.of(new Flag(names.get(1), ImmutableSet.of(0L, 1L)))
        : Optional.empty();
  }

  public Topology.Kind topology() {
    if (name.startsWith("Replicated")) {
      return Topology.Kind.REPLICATED;
    }
    if (name.startsWith("Shared")) {
      return Topology.Kind.SHARED;
    }
    if (name.equals("Distributed")) {
      return Topology.Kind.DISTRIBUTED;
    }
    return ON_ONE_SERVER.matcher(name).matches() ? Topology.Kind.SINGLE : Topology.Kind.OTHER;
  }

  public boolean isKeeperMap() {
    return name.equals("KeeperMap");
  }

  /** Whether it keeps nothing, and only feeds its views. */
  public boolean isNull() {
    return name.equals("Null");
  }

  public Optional<Distribution> distribution() {
    List<String> all = arguments();
    return topology() == Topology.Kind.DISTRIBUTED
        ? Optional.of(
            new Distribution(
                valueOf(all.get(0)),
                new TableName(valueOf(all.get(1)), valueOf(all.get(2))),
                all.stream().skip(3).findFirst()))
        : Optional.empty();
  }

  /** The table to which a Distributed or a Buffer table passes its rows. */
  public Optional<TableName> destination() {
    return name.equals("Buffer")
        ? Optional.of(new TableName(valueOf(arguments().get(0)), valueOf(arguments().get(1))))
        : distribution().map(Distribution::table);
  }

  /** The path in Keeper that a Replicated table's replicas share, with its macros. */
  public Optional<String> keeperPath() {
    return topology() == Topology.Kind.REPLICATED
        ? arguments().stream().findFirst().map(TableEngine::valueOf)
        : Optional.empty();
  }

  /** The name of the engine that does the same on one server. */
  public String unreplicatedName() {
    return name.replaceFirst("^(Replicated|Shared)", "");
  }

  /** The table settings that it spells out, with their values as SQL. */
  public Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String setting :
        SqlToken.split(clause.substring(settingsStart()).replaceFirst("^SETTINGS", ""))) {
      int sign = setting.indexOf('=');
      settings.put(setting.substring(0, sign).strip(), setting.substring(sign + 1).strip());
    }
    return settings;
  }

  /** The clause of a table on one server with the same keys and TTL, up to its settings. */
  public String unreplicatedClause() {
    List<String> arguments = arguments();
    int keys =
        clause.startsWith(name + "(")
            ? SqlToken.of(clause).stream()
                .filter(token -> token.isOutermost(")"))
                .findFirst()
                .orElseThrow()
                .end()
            : name.length();
    return "%s(%s)%s"
        .formatted(
            unreplicatedName(),
            String.join(
                ", ",
                arguments.subList(
                    topology().isReplicated() ? Math.min(2, textsIn(arguments)) : 0,
                    arguments.size())),
            clause.substring(keys, settingsStart()));
  }

  private int settingsStart() {
    List<SqlToken> tokens = SqlToken.of(clause);
    return IntStream.range(0, tokens.size())
        .filter(
            place ->
                tokens.get(place).isOutermost("SETTINGS") && SqlToken.isAt(tokens, place + 2, "="))
        .map(place -> tokens.get(place).start())
        .findFirst()
        .orElse(clause.length());
  }

  private List<String> arguments() {
    return clause.startsWith(name + "(") ? SqlToken.arguments(clause) : List.of();
  }

  /** A Replicated engine's first arguments are texts, and those after them name columns. */
  private List<String> namedColumns() {
    List<String> arguments = arguments();
    return Lists.transform(
        arguments.subList(textsIn(arguments), arguments.size()), TableEngine::valueOf);
  }

  private static int textsIn(List<String> arguments) {
    return (int) arguments.stream().takeWhile(argument -> argument.startsWith("'")).count();
  }

  private static String valueOf(String argument) {
    return SqlToken.of(argument).get(0).value();
  }
}
