package io.floe.ledger;

import io.floe.batch.Violation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code rejected.jsonl}.
 *
 * @param rejectedAt as text, since parsing an Instant takes as long as all the rest of a line
 */
public record StoredReject(
    int formatVersion,
    long rowIndex,
    String rejectedAt,
    List<Violation> errors,
    Map<String, @Nullable String> rowData) {
  public String errorsJson() {
    return StoredJson.text(errors);
  }

  public String rowDataJson() {
    return StoredJson.text(rowData);
  }
}
