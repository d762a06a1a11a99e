package io.floe.sql.system;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.floe.batch.Execution;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RejectRows;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rows of {@code floe.outstanding}: the last reject of each key. */
final class OutstandingRows {
  /** What a key takes of the heap while its entity is read. */
  private static final int KEY_BYTES = 128;

  /** Which reject of an entity it is. */
  private record Place(String part, long row) {}

  private OutstandingRows() {}

  static Relation of(OutstandingRejects ledger) {
    return new RowsRelation(
        RejectRows.COLUMNS,
        (execution, owner) ->
            Iterators.concat(
                Iterators.transform(
                    ledger.all().iterator(),
                    parts -> {
                      Map<HashCode, Place> last = lastOfEachKey(ledger, parts, execution);
                      execution.chargeHeap((long) -KEY_BYTES * last.size());
                      return Iterators.concat(
                          Iterators.transform(
                              parts.iterator(),
                              part -> {
                                owner.close();
                                return RejectRows.of(
                                    part,
                                    Iterators.filter(
                                        owner.own(ledger.read(part)),
                                        reject ->
                                            reject.key() != null
                                                && new Place(part.id(), reject.rowIndex())
                                                    .equals(last.get(digest(reject)))));
                              }));
                    })));
  }

  private static Map<HashCode, Place> lastOfEachKey(
      OutstandingRejects ledger, List<OutstandingRejects.Part> parts, Execution execution) {
    Map<HashCode, Place> last = new HashMap<>();
    for (OutstandingRejects.Part part : parts) {
      try (RejectReader rejects = ledger.read(part)) {
        rejects.forEachRemaining(
            reject -> {
              execution.cancellation().check();
              if (last.put(digest(reject), new Place(part.id(), reject.rowIndex())) == null) {
                execution.chargeHeap(KEY_BYTES);
              }
            });
      }
    }
    return last;
  }

  private static HashCode digest(StoredReject reject) {
    return Hashing.murmur3_128()
        .hashUnencodedChars(
            StoredJson.text(new TreeMap<>(requireNonNullElse(reject.key(), Map.of()))));
  }
}
