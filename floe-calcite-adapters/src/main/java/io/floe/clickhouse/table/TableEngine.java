package io.floe.clickhouse.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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

  /** A Replicated engine's first arguments are texts, and those after them name columns. */
  private static final Pattern NAMED_ARGUMENTS =
      Pattern.compile(
          "^\\w+\\((?:'(?:[^'\\\\]|\\\\.)*+',? ?)*+((?:`(?:[^`\\\\]|\\\\.)++`|[^`)])*+)");

  private static final Pattern NAME = Pattern.compile("`((?:[^`\\\\]|\\\\.)++)`|(\\w+)");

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
  Optional<Flag> flag() {
    List<String> names = namedColumns();
    if (name.endsWith("CollapsingMergeTree") && !names.isEmpty()) {
      return Optional.of(new Flag(names.get(0), ImmutableSet.of(-1L, 1L)));
    }
    return isReplacing() && names.size() > 1
        ? Optional.of(new Flag(names.get(1), ImmutableSet.of(0L, 1L)))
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

  private List<String> namedColumns() {
    Matcher arguments = NAMED_ARGUMENTS.matcher(clause);
    return arguments.find()
        ? NAME.matcher(arguments.group(1))
            .results()
            .map(found -> requireNonNullElse(found.group(1), found.group(2)))
            .toList()
        : List.of();
  }
}
