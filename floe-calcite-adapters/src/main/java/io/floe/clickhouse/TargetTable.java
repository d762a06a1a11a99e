package io.floe.clickhouse;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.batch.Column;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.jdbc.ClickHouseTypes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A ClickHouse table as a load sees it. It is described anew for each statement.
 *
 * @param types each column's type as ClickHouse prints it, in order; computed columns are left out
 * @param views the materialized views that it feeds
 */
public record TargetTable(
    TableName name, String engine, Map<String, String> types, List<String> views) {
  private static final Pattern STAGEABLE =
      Pattern.compile(
          "(Replacing|Summing|Aggregating|Collapsing|VersionedCollapsing|Coalescing|Graphite)?MergeTree");

  public static TargetTable describe(
      ClickHouseServer server, TableName name, Cancellation cancellation) {
    String database = TableName.DIALECT.text(name.database());
    String table = TableName.DIALECT.text(name.table());
    List<List<String>> rows =
        server.query(
            """
            SELECT engine, view FROM system.tables LEFT ARRAY JOIN dependencies_table AS view
            WHERE database = %s AND name = %s
            """
                .formatted(database, table),
            cancellation);
    if (rows.isEmpty()) {
      throw new FloeException(
          ErrorCode.TABLE_NOT_FOUND,
          "The table " + name + " does not exist",
          "Create it in ClickHouse first");
    }
    Map<String, String> types = new LinkedHashMap<>();
    server
        .query(
            """
            SELECT name, type FROM system.columns
            WHERE database = %s AND table = %s AND default_kind IN ('', 'DEFAULT') ORDER BY position
            """
                .formatted(database, table),
            cancellation)
        .forEach(row -> types.put(row.get(0), row.get(1)));
    return new TargetTable(
        name,
        rows.get(0).get(0),
        types,
        rows.stream().map(row -> row.get(1)).filter(view -> !view.isEmpty()).toList());
  }

  public String typeOf(String column) {
    return requireNonNull(types.get(column));
  }

  /** The column of that exact name. Its type is refused only now that a statement writes it. */
  public Column column(String column) {
    String type = typeOf(column);
    return ClickHouseTypes.column(column, type)
        .orElseThrow(
            () ->
                FloeException.unsupported(
                    "Writing the type %s of %s.%s".formatted(type, name, column),
                    "List the other columns after the table's name, so that this one takes its default"));
  }

  /** Refuses a target that a staged load could not fill faithfully, before anything is read. */
  public void checkStageable(ClickHouseServer server, Cancellation cancellation) {
    if (!STAGEABLE.matcher(engine).matches()) {
      throw needsDirect(
          "its engine is " + engine, "Load a non-replicated table of the MergeTree family");
    }
    if (!views.isEmpty()) {
      throw needsDirect(
          "it feeds the materialized view "
              + String.join(", ", views)
              + ", which staged rows would bypass",
          "Load a table that feeds no view");
    }
    // A name that stands for any staging table, so that a grant on their prefix is enough.
    String staging = new TableName(name.database(), StagedAppend.PREFIX + "0").sql();
    for (String grant :
        List.of(
            "SELECT, INSERT, CREATE TABLE, DROP TABLE ON " + staging,
            "INSERT, ALTER DELETE ON " + name.sql(),
            "TABLE ENGINE ON " + engine)) {
      if (!server.query("CHECK GRANT " + grant, cancellation).get(0).get(0).equals("1")) {
        throw needsDirect(
            "the user " + server.config().login() + " lacks grants that staging needs",
            "GRANT SELECT, INSERT, CREATE TABLE, DROP TABLE, ALTER DELETE ON %s.*, and TABLE ENGINE ON %s"
                .formatted(name.database(), engine));
      }
    }
  }

  private FloeException needsDirect(String reason, String remedy) {
    return FloeException.unsupported(
        "The table " + name + " needs direct publication, since " + reason + ". Direct publication",
        remedy);
  }
}
