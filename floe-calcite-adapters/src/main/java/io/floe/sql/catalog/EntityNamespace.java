package io.floe.sql.catalog;

import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.source.TableEntry;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The schema {@code src}: each entity's own query, as a view. */
record EntityNamespace(Estate estate, Execution execution) implements Namespace {
  static final String NAME = "src";

  /** A comment or a semicolon, or else as group 1 a quoted text or any other character. */
  private static final Pattern TOKEN =
      Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/|;|('[^']*+'|\"[^\"]*+\"|\\S)");

  @Override
  public String label() {
    return "the schema src, which has a view for each entity with a query";
  }

  @Override
  public List<TableEntry> tables() {
    return estate.config().entities().stream()
        .filter(entity -> entity.query().isPresent())
        .map(entity -> new TableEntry(entity.name(), true))
        .toList();
  }

  @Override
  public Relation relation(String table) {
    Entity.Query query =
        estate.config().entities().stream()
            .filter(entity -> entity.name().equals(table))
            .findFirst()
            .flatMap(Entity::query)
            .orElseThrow();
    Database database = estate.database(query.connection());
    // The line end closes a comment that the source's dialect alone knows.
    String subquery = "(" + withoutTerminator(query.sql().get()) + "\n)";
    return SourceRelation.of(
        new SourceRelation.From(database, subquery + " q", Map.of(), query.fetchSize()),
        database.source().columnsOf(subquery, execution));
  }

  /** Without the semicolons and comments at its end. */
  private static String withoutTerminator(String sql) {
    int end =
        TOKEN
            .matcher(sql)
            .results()
            .filter(token -> token.group(1) != null)
            .mapToInt(MatchResult::end)
            .max()
            .orElse(0);
    return sql.substring(0, end).strip();
  }
}
