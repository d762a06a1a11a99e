package io.floe.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * Runs queries on a database's system tables. Every value comes as text, and NULL as empty text.
 */
@FunctionalInterface
public interface CatalogQueries {
  List<List<String>> of(SourceQuery query);

  default List<List<String>> of(String sql, int columns) {
    return of(SourceQuery.ofText(sql, columns));
  }

  /** For a query of one column. */
  default List<String> names(String sql) {
    return of(sql, 1).stream().map(row -> row.get(0)).toList();
  }

  /**
   * Groups rows by their first value, such as a table's name. The function gets the other values.
   */
  static <T> ListMultimap<String, T> grouped(
      List<List<String>> rows, Function<List<String>, T> rest) {
    return rows.stream()
        .collect(
            ImmutableListMultimap.toImmutableListMultimap(
                row -> row.get(0), row -> rest.apply(row.subList(1, row.size()))));
  }

  /** Reads a stream of text to its end, and closes it. */
  static List<List<String>> drain(BatchStream batches) {
    List<List<String>> rows = new ArrayList<>();
    try (batches) {
      batches.forEach(
          batch -> IntStream.range(0, batch.rows()).forEach(row -> rows.add(textOf(batch, row))));
    }
    return rows;
  }

  private static List<String> textOf(Batch batch, int row) {
    return batch.vectors().stream()
        .map(
            vector ->
                vector.isNull(row) ? "" : new String(((VarBinaryVector) vector).get(row), UTF_8))
        .toList();
  }
}
