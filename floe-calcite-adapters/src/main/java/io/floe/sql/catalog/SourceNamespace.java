package io.floe.sql.catalog;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import io.floe.batch.Execution;
import io.floe.config.Options;
import io.floe.config.Partition;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.source.Declaration;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceColumn;
import io.floe.source.TableEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A schema of a source, or a database of ClickHouse. */
public final class SourceNamespace implements Namespace {
  private final Database database;
  private final Supplier<String> schema;
  private final Supplier<String> defaultSchema;
  private final Options options;
  private final Execution execution;
  private final Supplier<List<TableEntry>> tables;
  private final Map<String, List<SourceColumn>> described = new HashMap<>();

  /** With no name, it is the connection's default one. */
  SourceNamespace(Database database, Optional<String> name, Options options, Execution execution) {
    this.database = database;
    this.defaultSchema = Suppliers.memoize(() -> database.defaultSchema(execution));
    this.schema = () -> name.orElseGet(defaultSchema);
    this.options = options;
    this.execution = execution;
    this.tables = Suppliers.memoize(() -> catalog().tables(this.schema.get()));
  }

  public Database database() {
    return database;
  }

  public String schema() {
    return schema.get();
  }

  @Override
  public String label() {
    return "the connection " + database.name() + " (" + schema() + ")";
  }

  @Override
  public List<TableEntry> tables() {
    return tables.get();
  }

  @Override
  public Relation relation(String table) {
    return channel().table(schema(), table, columns(table), partitionOf(table));
  }

  /** Takes SQL in the connection's own dialect. */
  public Relation query(String sql) {
    return channel().query(sql, execution);
  }

  /** Runs a statement in ClickHouse's own dialect, once. */
  public void execute(String sql) {
    database.checkResolved();
    database
        .server()
        .orElseThrow(
            () ->
                new FloeException(
                    ErrorCode.READ_ONLY,
                    "The connection " + database.name() + " is a source, and sources are read-only",
                    "floe.native_execute is for ClickHouse connections. To read, use floe.native_query"))
        .execute(
            sql, database.settings(options, execution.cancellation()), execution.cancellation());
  }

  @Override
  public List<String> primaryKey(String table) {
    return catalog().primaryKey(schema(), table);
  }

  @Override
  public Map<String, Declaration> declarations(String table) {
    return columns(table).stream()
        .collect(toMap(column -> column.column().name(), SourceColumn::declaration));
  }

  @Override
  public Optional<SourceNamespace> sibling(String name) {
    return Spelling.resolve(name, catalog().schemas())
        .map(exact -> new SourceNamespace(database, Optional.of(exact), options, execution));
  }

  private List<SourceColumn> columns(String table) {
    return described.computeIfAbsent(table, name -> catalog().columns(schema(), name));
  }

  /** A key is a table of the default schema, or has its schema in front. */
  private Optional<Partition> partitionOf(String table) {
    Optional<Partition> found = Optional.empty();
    for (Map.Entry<String, Partition> entry : database.partitions().entrySet()) {
      String key = entry.getKey();
      String prefix = schema() + ".";
      boolean isQualified = key.regionMatches(true, 0, prefix, 0, prefix.length());
      if (isQualified || schema().equals(defaultSchema.get())) {
        Optional<String> named = find(isQualified ? key.substring(prefix.length()) : key);
        if (named.isEmpty() && (isQualified || !key.contains("."))) {
          execution.warn(
              ErrorCode.UNUSED_PARTITIONS.warning(
                  "The partitions of %s name the table %s, which does not exist."
                      .formatted(label(), key)));
        }
        found = named.equals(Optional.of(table)) ? Optional.of(entry.getValue()) : found;
      }
    }
    return found;
  }

  private Channel channel() {
    return new Channel(
        database, database.settings(options, execution.cancellation()), Optional.empty());
  }

  private SourceCatalog catalog() {
    return database.source().catalog(Map.of(), execution);
  }
}
