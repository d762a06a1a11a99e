package io.floe.clickhouse.table;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

  /** A Replicated engine's first arguments are texts; the version is the first that is a name. */
  private static final Pattern VERSION =
      Pattern.compile(
          "^\\w+\\((?:'(?:[^'\\\\]|\\\\.)*+',? ?)*+(?:`((?:[^`\\\\]|\\\\.)++)`|(\\w+))");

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
    Matcher version = VERSION.matcher(clause);
    return version.find()
        ? Optional.of(requireNonNullElse(version.group(1), version.group(2)))
        : Optional.empty();
  }

  Topology.Kind topology() {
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
}
