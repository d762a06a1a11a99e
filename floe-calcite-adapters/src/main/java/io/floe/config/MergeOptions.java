package io.floe.config;

import io.floe.config.sync.OnMissing;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.math.BigDecimal;
import java.util.List;

/**
 * The options for a merge.
 *
 * @param compared empty for every column that is neither a key nor ignored
 * @param lost the target's columns that the source no longer has, whose values a matched row keeps
 */
public record MergeOptions(
    List<String> ignored,
    List<String> compared,
    List<String> lost,
    String currentFlag,
    String validFrom,
    String validTo,
    Deletes deletes) {
  /** The column that {@code on_missing: mark} sets. */
  public static final String DELETED_AT = "__floe_deleted_at";

  public static final MergeOptions DEFAULT =
      new MergeOptions(
          List.of(),
          List.of(),
          List.of(),
          "__floe_is_current",
          "__floe_valid_from",
          "__floe_valid_to",
          Deletes.NONE);

  /**
   * What becomes of missing keys, and how many of the target's rows they may be.
   *
   * @param areApplied false also for a load that does not read all the source's keys
   */
  public record Deletes(OnMissing action, BigDecimal mostRatio, boolean areApplied) {
    /** So many may always go, since in a small table any ratio is ordinary. */
    public static final int FEW_ROWS = 100;

    public static final Deletes NONE = new Deletes(OnMissing.KEEP, new BigDecimal("0.5"));

    public Deletes(OnMissing action, BigDecimal mostRatio) {
      this(action, mostRatio, action != OnMissing.KEEP);
    }

    /** Throws if that many of the target's current rows are too many. */
    public void check(long missing, long rows) {
      if (missing > FEW_ROWS
          && BigDecimal.valueOf(missing).compareTo(mostRatio.multiply(BigDecimal.valueOf(rows)))
              > 0) {
        throw new FloeException(
            ErrorCode.LOAD_ABORTED,
            "%s of the target's %s rows are missing from the source, which is beyond max_deleted_ratio, %s"
                .formatted(missing, rows, mostRatio.toPlainString()),
            "Check the source. If the rows were meant to go, raise policy.max_deleted_ratio for one run");
      }
    }
  }

  /** The columns that {@code merge_scd2} fills by itself. */
  public List<String> history() {
    return List.of(currentFlag, validFrom, validTo);
  }

  public MergeOptions keepingMissing() {
    return new MergeOptions(
        ignored,
        compared,
        lost,
        currentFlag,
        validFrom,
        validTo,
        new Deletes(deletes.action, deletes.mostRatio, false));
  }

  /** The columns that a load in that mode fills by itself. */
  public List<String> ownColumns(WriteMode mode) {
    if (mode == WriteMode.MERGE_SCD2) {
      return history();
    }
    return deletes.action == OnMissing.MARK ? List.of(DELETED_AT) : List.of();
  }
}
