package io.floe.ledger;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rejected row as the ledger keeps it: in a folder, one line of {@code rejected.jsonl}.
 *
 * @param rejectedAt as text, since parsing an Instant takes as long as all the rest of a line
 * @param key as {@link io.floe.batch.RejectedRow#key}
 */
public record StoredReject(
    int formatVersion,
    long rowIndex,
    String rejectedAt,
    List<Violation> errors,
    Map<String, @Nullable String> rowData,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, String> key) {
  /** As of now. */
  public static StoredReject of(RejectedRow row) {
    return new StoredReject(
        StoredJson.FORMAT_VERSION,
        row.index(),
        RunRecord.now().toString(),
        row.errors(),
        row.values(),
        row.key());
  }

  public String errorsJson() {
    return StoredJson.text(errors);
  }

  public String rowDataJson() {
    return StoredJson.text(rowData);
  }
}
