package io.floe.sql.catalog;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.config.Mirror;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.mirror.MirroredTable;
import io.floe.mirror.TableListing;
import io.floe.source.ColumnDeclaration;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceColumn;
import io.floe.source.TableEntry;
import io.floe.sql.pushdown.SourceReader;
import io.floe.sql.relation.Relation;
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

  boolean isDefault() {
    return schema().equals(defaultSchema.get());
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
    return reader()
        .table(schema(), table, columns(table), new PartitionKeys(this).of(table, execution));
  }

  /** A table of this connection that a mirror has described already. */
  public Relation relation(MirroredTable table) {
    SourceNamespace home =
        new SourceNamespace(database, Optional.of(table.schema()), options, execution);
    return reader().table(table, new PartitionKeys(home).of(table.name()));
  }

  /** The tables that a mirror of this connection takes. */
  public TableListing listing(Mirror mirror) {
    String exact =
        mirror
            .from()
            .schema()
            .map(
                name ->
                    sibling(name)
                        .orElseThrow(
                            () ->
                                new FloeException(
                                    ErrorCode.TABLE_NOT_FOUND,
                                    "The connection %s has no schema %s for the mirror %s"
                                        .formatted(database.name(), name, mirror.name()),
                                    Spelling.suggest(name, catalog().schemas())))
                        .schema())
            .orElseGet(this::schema);
    return new TableListing(mirror, exact, catalog());
  }

  @Override
  public Optional<Relation> merged(String table) {
    return database.server().map(server -> reader().merged(schema(), table, columns(table)));
  }

  /** Takes SQL in the connection's own dialect. */
  public Relation query(String sql) {
    return reader().query(sql, execution);
  }

  /** Runs a statement in ClickHouse's own dialect, once. */
  public void execute(String sql) {
    writable().execute(sql, database.settings(options, execution), execution.cancellation());
  }

  /** Throws if the connection cannot be used at all. */
  public boolean isWritable() {
    database.checkResolved();
    return database.server().isPresent();
  }

  /** Throws unless the connection is ClickHouse. */
  public ClickHouseServer writable() {
    return database.writable();
  }

  /** Throws if the connection's block names a schema or a setting that its database lacks. */
  public void checkConfiguration() {
    database.settings(options, execution);
    List<String> schemas = tables().isEmpty() ? catalog().schemas() : List.of();
    if (!schemas.isEmpty() && !schema().isEmpty() && !schemas.contains(schema())) {
      throw new FloeException(
          ErrorCode.TABLE_NOT_FOUND,
          "The connection %s has no schema %s".formatted(database.name(), schema()),
          "Correct schema in its block. " + Spelling.suggest(schema(), schemas));
    }
  }

  @Override
  public List<String> primaryKey(String table) {
    return catalog().primaryKey(schema(), table);
  }

  @Override
  public Map<String, ColumnDeclaration> declarations(String table) {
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

  private SourceReader reader() {
    return database.reader(database.settings(options, execution), Optional.empty());
  }

  private SourceCatalog catalog() {
    return database.source().catalog(Map.of(), execution);
  }
}
