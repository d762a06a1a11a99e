package io.floe.sql.pushdown;

import com.google.common.collect.ImmutableMap;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.config.PartitionSpec;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.mirror.MirroredTable;
import io.floe.source.ParallelRead;
import io.floe.source.Source;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceColumn;
import io.floe.source.SourceQuery;
import io.floe.sql.relation.Basis;
import io.floe.sql.relation.Relation;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Runs one statement's queries on a source, and makes the relations for that source's tables and
 * queries.
 *
 * @param zone of the timestamps that carry none
 * @param settings the user's, if the source is ClickHouse
 * @param fetchSize in place of the connection's
 */
public record SourceReader(
    String connection,
    Source source,
    ZoneId zone,
    Map<String, String> settings,
    Optional<Integer> fetchSize) {
  /** A comment or a semicolon, or else as group 1 a quoted text or any other character. */
  private static final Pattern TOKEN =
      Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/|;|('[^']*+'|\"[^\"]*+\"|\\S)");

  public Relation table(
      String schema, String table, List<SourceColumn> columns, Optional<PartitionSpec> partition) {
    return over(
        source.dialect().table(schema, table),
        columns,
        partition,
        "the table " + connection + "." + table,
        new Basis.Table(connection, schema, table));
  }

  /** A mirror's table, read through the mirror's own source. */
  public Relation table(MirroredTable table, Optional<PartitionSpec> partition) {
    return through(table.source())
        .over(
            table.from(),
            table.columns(),
            partition,
            "the table " + connection + "." + table.name(),
            new Basis.Table(connection, table.schema(), table.name()));
  }

  /** A table of ClickHouse, read with FINAL. */
  public Relation merged(String schema, String table, List<SourceColumn> columns) {
    return new SourceRelation(
        this,
        SourceSelect.of(source.dialect(), source.dialect().table(schema, table), inZone(columns))
            .modified("FINAL"),
        Optional.empty(),
        Optional.empty(),
        Optional.of(new Basis.Table(connection, schema, table)));
  }

  /** Takes SQL in the source's own dialect. */
  public Relation query(String written, Execution execution) {
    return query(written, Optional.empty(), Optional.empty(), execution);
  }

  /** An entity's own query. One that must be filtered becomes a subquery in any dialect. */
  public Relation query(Entity entity, Entity.NativeQuery query, Execution execution) {
    return query(query.sql().get(), Optional.of(entity), query.partition(), execution);
  }

  private Relation query(
      String written,
      Optional<Entity> entity,
      Optional<PartitionSpec> partition,
      Execution execution) {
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
    List<SourceColumn> columns = source.catalog(settings, execution).columnsOf(sql);
    if (columns.isEmpty()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The query for the connection " + connection + " has no columns",
          "Give it a SELECT");
    }

    Basis basis =
        new Basis.NativeQuery(
            connection,
            sql,
            entity
                .map(known -> List.of("src", known.name()))
                .orElse(List.of("floe", "native_query")));
    return source.dialect().nestsQueries()
            || partition.isPresent()
            || entity.flatMap(Entity::watermark).isPresent()
        ? over(
            SourceCatalog.subquery(sql),
            columns,
            partition,
            "the query of the entity " + entity.map(Entity::name).orElse(""),
            basis)
        : VerbatimRelation.of(this, sql, inZone(columns), basis);
  }

  SourceReader through(Source other) {
    return new SourceReader(connection, other, zone, settings, fetchSize);
  }

  /** The rows of all the queries, which run at once. The flag is as for {@link ParallelRead}. */
  BatchStream read(
      List<String> queries, List<SourceColumn> columns, boolean awaitsAll, Execution execution) {
    List<SourceQuery> all =
        queries.stream()
            .map(sql -> new SourceQuery(sql, columns, Optional.empty(), fetchSize))
            .toList();
    return all.size() == 1
        ? source.read(all.get(0), settings, execution)
        : new ParallelRead(source, all, awaitsAll, execution);
  }

  Map<String, Object> explain(String sql) {
    return settings.isEmpty()
        ? Map.of("sql", sql)
        : ImmutableMap.of("sql", sql, "settings", settings);
  }

  private Relation over(
      String from,
      List<SourceColumn> columns,
      Optional<PartitionSpec> partition,
      String subject,
      Basis basis) {
    SourceSelect whole = SourceSelect.of(source.dialect(), from, inZone(columns));
    return new SourceRelation(
        this,
        whole,
        partition
            .map(wanted -> RangeSplit.of(whole, wanted, subject))
            .filter(split -> split.count() > 1),
        partition.isEmpty() && basis instanceof Basis.Table table
            ? Optional.of(new BaseTable(table.schema(), table.table(), whole))
            : Optional.empty(),
        Optional.of(basis));
  }

  private List<SourceColumn> inZone(List<SourceColumn> columns) {
    return columns.stream().map(column -> column.in(zone)).toList();
  }
}
