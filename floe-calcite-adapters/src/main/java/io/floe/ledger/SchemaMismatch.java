package io.floe.ledger;

import static java.util.stream.Collectors.joining;

import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a query's columns differed from those of the contract.
 *
 * @param missing declared, but not fed
 * @param extra feeding nothing
 * @param forbidden whether the entity's {@code mismatch} says {@code reject_file} of it
 */
public record SchemaMismatch(
    int declaredColumns,
    int inputColumns,
    List<String> missing,
    List<String> extra,
    boolean forbidden) {
  public static final String RULE = "schema_mismatch";
  public static final SchemaMismatch NONE = new SchemaMismatch(0, 0, List.of(), List.of(), false);

  String describe() {
    return Stream.of(Map.entry("lacks ", missing), Map.entry("has the extra ", extra))
        .filter(part -> !part.getValue().isEmpty())
        .map(part -> part.getKey() + String.join(", ", part.getValue()))
        .collect(joining(" and ", "The query ", ""));
  }

  /** Under warn it is only counted. */
  public void checkAllowed(Severity severity) {
    if (forbidden && severity != Severity.WARN) {
      throw new FloeException(
          ErrorCode.LOAD_ABORTED,
          describe() + ", which schema.mismatch forbids (" + RULE + ")",
          "Select the declared columns, or relax schema.mismatch");
    }
  }
}
