package io.floe.clickhouse;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import io.floe.config.Merge;
import io.floe.config.Words;
import io.floe.config.WriteMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether a table can take a merge, and how. */
final class MergeFit {
  /** A Replicated engine's first arguments are texts; the version is the first that is a name. */
  private static final Pattern VERSION =
      Pattern.compile(
          "^\\w+\\((?:'(?:[^'\\\\]|\\\\.)*+',? ?)*+(?:`((?:[^`\\\\]|\\\\.)++)`|(\\w+))");

  private MergeFit() {}

  /** Whether the engine itself replaces a row by its primary key. */
  static boolean appendsAsMerge(Delivery delivery) {
    TargetTable table = delivery.target();
    Matcher version = VERSION.matcher(table.engine().clause());
    return delivery.mode() == WriteMode.MERGE_SCD1
        && table.engine().name().endsWith("ReplacingMergeTree")
        && delivery.merge().ignored().isEmpty()
        && Set.copyOf(table.namesOf(TargetTable.Field::inSortingKey))
            .equals(Set.copyOf(delivery.key()))
        // An expression of the key could give two keys one value.
        && table.engine().sortingKey().replaceAll("`[^`]*`", "name").matches("\\(?[\\w, ]*\\)?")
        && delivery.key().containsAll(table.namesOf(TargetTable.Field::inPartitionKey))
        && (!version.find()
            || delivery
                .columnNames()
                .contains(requireNonNullElse(version.group(1), version.group(2))));
  }

  static void checkRebuild(Delivery delivery) {
    TargetTable table = delivery.target();
    String engine = table.engine().name();
    if (!engine.matches("(Replicated|Shared)?(Replacing)?MergeTree")) {
      throw delivery.unfit(
          "cannot take a merge, since its engine is " + engine,
          "Use a MergeTree or a ReplacingMergeTree");
    }
    List<String> identity = new ArrayList<>(delivery.key());
    if (delivery.mode() == WriteMode.MERGE_SCD2) {
      checkHistory(delivery);
      identity.add(delivery.merge().validFrom());
    }
    // Else two versions within a second would be one row.
    if (engine.contains("Replacing")
        && delivery.mode() == WriteMode.MERGE_SCD2
        && !table.typeOf(delivery.merge().validFrom()).matches(".*DateTime64\\([3-9].*")) {
      throw delivery.unfit(
          "would replace a version by one of the same second",
          "Use a plain MergeTree, or make "
              + delivery.merge().validFrom()
              + " a DateTime64(6, 'UTC')");
    }
    if (engine.contains("Replacing")
        && !table.namesOf(TargetTable.Field::inSortingKey).containsAll(identity)) {
      throw delivery.unfit(
          "would replace rows that " + Words.of(delivery.mode()) + " must keep apart",
          "Use a plain MergeTree, or ORDER BY (" + String.join(", ", identity) + ")");
    }
  }

  private static void checkHistory(Delivery delivery) {
    Merge merge = delivery.merge();
    Map<String, String> types =
        ImmutableMap.of(
            merge.currentFlag(),
            "(Nullable\\()?(Bool|U?Int8)\\)?",
            merge.validFrom(),
            "(Nullable\\()?DateTime.*",
            merge.validTo(),
            "Nullable\\(DateTime.*");
    types.forEach(
        (column, type) -> {
          if (!delivery.target().writable().contains(column)
              || !delivery.target().typeOf(column).matches(type)) {
            throw delivery.unfit(
                "has no column " + column + " of a type that merge_scd2 can fill",
                "Give it %s Bool, %s DateTime64(6, 'UTC') and %s Nullable(DateTime64(6, 'UTC'))"
                    .formatted(merge.currentFlag(), merge.validFrom(), merge.validTo()));
          }
        });
  }
}
