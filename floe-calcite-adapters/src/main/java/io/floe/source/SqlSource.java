package io.floe.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * A source that describes itself through catalog queries, which carry none of the user's settings.
 */
public abstract class SqlSource implements Source {
  private final Optional<String> configuredSchema;

  protected SqlSource(Optional<String> configuredSchema) {
    this.configuredSchema = configuredSchema;
  }

  protected abstract SourceCatalog catalog();

  @Override
  public final String defaultSchema(Execution execution) {
    return configuredSchema.orElseGet(
        () -> rows(catalog().defaultSchema(), execution).get(0).get(0));
  }

  @Override
  public final List<String> schemas(Execution execution) {
    return rows(catalog().schemas(), execution).stream().map(row -> row.get(0)).toList();
  }

  @Override
  public final List<TableEntry> tables(String schema, Execution execution) {
    return rows(catalog().tables(schema), execution).stream()
        .map(row -> new TableEntry(row.get(0), row.get(1).equals("view")))
        .toList();
  }

  @Override
  public final List<SourceColumn> columns(String schema, String table, Execution execution) {
    return catalog().columns(schema, table, query -> rows(query, execution)).stream()
        .map(catalog()::column)
        .toList();
  }

  @Override
  public final List<SourceColumn> columnsOf(String subquery, Execution execution) {
    return catalog().columnsOf(subquery, query -> rows(query, execution)).stream()
        .map(catalog()::column)
        .toList();
  }

  /** Every value as text, and NULL as empty text. */
  protected List<List<String>> rows(SourceQuery query, Execution execution) {
    List<List<String>> rows = new ArrayList<>();
    try (BatchStream stream = read(query, Map.of(), execution)) {
      while (true) {
        try (Batch batch = stream.next()) {
          if (batch == null) {
            return rows;
          }
          IntStream.range(0, batch.rows()).forEach(row -> rows.add(textOf(batch, row)));
        }
      }
    }
  }

  private static List<String> textOf(Batch batch, int row) {
    return batch.vectors().stream()
        .map(
            vector ->
                vector.isNull(row) ? "" : new String(((VarBinaryVector) vector).get(row), UTF_8))
        .toList();
  }
}
