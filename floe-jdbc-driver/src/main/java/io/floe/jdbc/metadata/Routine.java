package io.floe.jdbc.metadata;

import com.google.common.collect.ImmutableMap;
import io.floe.jdbc.value.JdbcType;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.procedure.Procedures;
import io.floe.type.Column;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A procedure or a table function of the schema {@code floe}, as metadata shows it.
 *
 * @param results the columns of its rows, where they are known without calling it
 */
public record Routine(String name, String remarks, List<Column> parameters, List<Column> results) {
  public static final String SCHEMA = Catalog.SYSTEM_SCHEMA;

  /** In the order of their names. */
  public static final List<Routine> PROCEDURES =
      Procedures.signatures().stream()
          .map(
              procedure ->
                  new Routine(
                      procedure.name(),
                      procedure.remarks(),
                      procedure.parameters(),
                      procedure.results()))
          .sorted(Comparator.comparing(Routine::name))
          .toList();

  public static final List<Routine> FUNCTIONS =
      List.of(
          new Routine(
              "native_query",
              "The rows of a query in a connection's own SQL, as a table.",
              List.of(Column.text("connection"), Column.text("sql")),
              List.of()));

  public Map<String, Object> asProcedure() {
    return named("PROCEDURE")
        .put("REMARKS", remarks)
        .put(
            "PROCEDURE_TYPE",
            results.isEmpty()
                ? DatabaseMetaData.procedureNoResult
                : DatabaseMetaData.procedureReturnsResult)
        .buildOrThrow();
  }

  public Map<String, Object> asFunction() {
    return named("FUNCTION")
        .put("REMARKS", remarks)
        .put("FUNCTION_TYPE", DatabaseMetaData.functionReturnsTable)
        .buildOrThrow();
  }

  public Stream<Map<String, Object>> procedureColumns(NamePattern wanted) {
    return Stream.concat(
        describe("PROCEDURE", parameters, DatabaseMetaData.procedureColumnIn, wanted),
        describe("PROCEDURE", results, DatabaseMetaData.procedureColumnResult, wanted));
  }

  public Stream<Map<String, Object>> functionColumns(NamePattern wanted) {
    return describe("FUNCTION", parameters, DatabaseMetaData.functionColumnIn, wanted);
  }

  private Stream<Map<String, Object>> describe(
      String kind, List<Column> columns, int role, NamePattern wanted) {
    return IntStream.range(0, columns.size())
        .filter(index -> wanted.matches(columns.get(index).name()))
        .mapToObj(
            index ->
                named(kind)
                    .putAll(JdbcType.catalogRow(columns.get(index), index + 1))
                    .put("COLUMN_TYPE", role)
                    .buildOrThrow());
  }

  private ImmutableMap.Builder<String, Object> named(String kind) {
    return ImmutableMap.<String, Object>builder()
        .put(kind + "_SCHEM", SCHEMA)
        .put(kind + "_NAME", name)
        .put("SPECIFIC_NAME", name);
  }
}
