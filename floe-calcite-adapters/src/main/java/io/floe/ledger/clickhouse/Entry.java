package io.floe.ledger.clickhouse;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.StoredJson;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/**
 * A stored JSON document.
 *
 * @param writtenAt by the server's clock, and so is the age
 */
record Entry(String key, String value, Instant writtenAt, Duration age) {
  <T> T as(Class<T> type) {
    try {
      return StoredJson.read("The ledger's entry " + key, value, type);
    } catch (IOException e) {
      throw new FloeException(
          ErrorCode.REPORT_FAILED,
          "The ledger's entry " + key + " is damaged",
          "Delete the row with that key from the ledger's database");
    }
  }
}
