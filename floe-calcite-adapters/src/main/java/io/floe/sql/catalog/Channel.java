package io.floe.sql.catalog;

import com.google.common.collect.ImmutableMap;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceColumn;
import io.floe.source.SourceQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The way by which one statement's queries go to a source.
 *
 * @param settings the user's, if the source is ClickHouse
 * @param fetchSize in place of the connection's
 */
record Channel(Database database, Map<String, String> settings, Optional<Integer> fetchSize) {
  /** A comment or a semicolon, or else as group 1 a quoted text or any other character. */
  private static final Pattern TOKEN =
      Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/|;|('[^']*+'|\"[^\"]*+\"|\\S)");

  Relation table(String schema, String table, List<SourceColumn> columns) {
    return over(database.source().dialect().table(schema, table), columns);
  }

  /** Takes SQL in the source's own dialect. */
  Relation query(String written, Execution execution) {
    // Without the semicolons and comments at its end.
    int end =
        TOKEN
            .matcher(written)
            .results()
            .filter(token -> token.group(1) != null)
            .mapToInt(MatchResult::end)
            .max()
            .orElse(0);
    // To MariaDB, 2--1 has no comment.
    String sql = (written.indexOf(';', end) < 0 ? written : written.substring(0, end)).strip();
    List<SourceColumn> columns = database.source().catalog(settings, execution).columnsOf(sql);
    if (columns.isEmpty()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The query for the connection " + database.name() + " has no columns",
          "Give it a SELECT");
    }
    return database.source().dialect().nestsQueries()
        ? over(SourceCatalog.subquery(sql), columns)
        : VerbatimRelation.of(this, sql, inZone(columns));
  }

  BatchStream read(String sql, List<SourceColumn> columns, Execution execution) {
    return database
        .source()
        .read(
            new SourceQuery(
                sql,
                columns.stream().map(column -> column.reading().wire()).toList(),
                Optional.empty(),
                fetchSize),
            settings,
            execution);
  }

  Map<String, Object> explain(String sql) {
    return settings.isEmpty()
        ? Map.of("sql", sql)
        : ImmutableMap.of("sql", sql, "settings", settings);
  }

  private Relation over(String from, List<SourceColumn> columns) {
    return new SourceRelation(this, Select.of(database.source().dialect(), from, inZone(columns)));
  }

  private List<SourceColumn> inZone(List<SourceColumn> columns) {
    return columns.stream().map(column -> column.in(database.zone())).toList();
  }
}
