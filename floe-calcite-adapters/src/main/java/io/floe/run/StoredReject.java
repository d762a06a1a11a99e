package io.floe.run;

import io.floe.batch.Violation;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of {@code rejected.jsonl}. */
public record StoredReject(
    int formatVersion,
    long rowIndex,
    Instant rejectedAt,
    List<Violation> errors,
    Map<String, @Nullable String> rowData) {
  public String errorsJson() {
    return StoredJson.MAPPER.valueToTree(errors).toString();
  }

  public String rowDataJson() {
    return StoredJson.MAPPER.valueToTree(rowData).toString();
  }
}
