package io.floe.config;

import java.util.List;

/**
 * Floe's options for a merge.
 *
 * @param compared empty for every column that is neither a key nor ignored
 */
public record MergeOptions(
    List<String> ignored,
    List<String> compared,
    String currentFlag,
    String validFrom,
    String validTo) {
  public static final MergeOptions DEFAULT =
      new MergeOptions(
          List.of(), List.of(), "__floe_is_current", "__floe_valid_from", "__floe_valid_to");

  /** The columns that {@code merge_scd2} fills by itself. */
  public List<String> history() {
    return List.of(currentFlag, validFrom, validTo);
  }
}
