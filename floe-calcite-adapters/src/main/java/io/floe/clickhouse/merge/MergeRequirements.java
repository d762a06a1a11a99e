package io.floe.clickhouse.merge;

import com.google.common.collect.ImmutableMap;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.MergeOptions;
import io.floe.config.WriteMode;
import io.floe.config.option.Keywords;
import io.floe.config.sync.OnMissing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides whether a merge can be a plain append, and refuses a table that cannot take one at all.
 */
public final class MergeRequirements {
  private MergeRequirements() {}

  /** Whether it is a merge that must build the table's next rows. Throws if it is, and cannot. */
  public static boolean rebuilds(WriteRequest request) {
    boolean rebuilds = request.mode().isMerge() && !appendsAsMerge(request);
    if (rebuilds) {
      checkRebuild(request);
    }
    return rebuilds;
  }

  /** Whether the engine itself replaces a row by its primary key. */
  private static boolean appendsAsMerge(WriteRequest request) {
    TargetTable table = request.target();

    return request.mode() == WriteMode.MERGE_SCD1
        && table.engine().isReplacing()
        && request.merge().ignored().isEmpty()
        && request.merge().lost().isEmpty()
        && request.merge().deletes().action() == OnMissing.KEEP
        && Set.copyOf(table.namesOf(TargetTable.Field::inSortingKey))
            .equals(Set.copyOf(request.key()))
        // An expression of the key could give two keys one value.
        && table.engine().sortingKey().replaceAll("`[^`]*`", "name").matches("\\(?[\\w, ]*\\)?")
        && request.key().containsAll(table.namesOf(TargetTable.Field::inPartitionKey))
        && table.engine().versionColumn().map(request.columnNames()::contains).orElse(true);
  }

  private static void checkRebuild(WriteRequest request) {
    TargetTable table = request.target();
    TableEngine engine = table.engine();
    if (!engine.keepsValues()) {
      throw request.unfit(
          "cannot take a merge, since its engine is " + engine.name(),
          "Use a MergeTree or a ReplacingMergeTree");
    }
    List<String> identity = new ArrayList<>(request.key());
    if (request.mode() == WriteMode.MERGE_SCD2) {
      checkHistory(request);
      identity.add(request.merge().validFrom());
    }
    if (request.merge().deletes().action() == OnMissing.MARK
        && request.mode() == WriteMode.MERGE_SCD1
        && table
            .field(MergeOptions.DELETED_AT)
            .filter(field -> field.isWritable() && field.type().startsWith("Nullable(DateTime"))
            .isEmpty()) {
      throw request.unfit(
          "has no column " + MergeOptions.DELETED_AT + " that on_missing can set",
          "Give it " + MergeOptions.DELETED_AT + " Nullable(DateTime64(6, 'UTC'))");
    }
    // Else two versions within a second would be one row.
    if (engine.isReplacing()
        && request.mode() == WriteMode.MERGE_SCD2
        && !table.typeOf(request.merge().validFrom()).matches(".*DateTime64\\([3-9].*")) {
      throw request.unfit(
          "would replace a version by one of the same second",
          "Use a plain MergeTree, or make "
              + request.merge().validFrom()
              + " a DateTime64(6, 'UTC')");
    }
    if (engine.isReplacing()
        && !table.namesOf(TargetTable.Field::inSortingKey).containsAll(identity)) {
      throw request.unfit(
          "would replace rows that " + Keywords.of(request.mode()) + " must keep apart",
          "Use a plain MergeTree, or ORDER BY (" + String.join(", ", identity) + ")");
    }
  }

  /**
   * Whether a partition can be rebuilt without the others. A rebuild drops a row that is flagged as
   * deleted, which would bring back its older version from another partition.
   */
  public static boolean rebuildsByPartition(TargetTable table) {
    return !table.partitionKeyParts().isEmpty()
        && (table.engine().flag().isEmpty()
            || table
                .namesOf(TargetTable.Field::inSortingKey)
                .containsAll(table.namesOf(TargetTable.Field::inPartitionKey)));
  }

  private static void checkHistory(WriteRequest request) {
    MergeOptions merge = request.merge();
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
          if (!request.target().writable().contains(column)
              || !request.target().typeOf(column).matches(type)) {
            throw request.unfit(
                "has no column " + column + " of a type that merge_scd2 can fill",
                "Give it %s Bool, %s DateTime64(6, 'UTC') and %s Nullable(DateTime64(6, 'UTC'))"
                    .formatted(merge.currentFlag(), merge.validFrom(), merge.validTo()));
          }
        });
  }
}
