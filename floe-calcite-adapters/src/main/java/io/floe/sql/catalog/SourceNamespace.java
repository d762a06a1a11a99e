package io.floe.sql.catalog;

import com.google.common.base.Suppliers;
import io.floe.batch.Execution;
import io.floe.config.Options;
import io.floe.error.Spelling;
import io.floe.source.Source;
import io.floe.source.TableEntry;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A schema of a source, or a database of ClickHouse. */
public final class SourceNamespace implements Namespace {
  private final Database database;
  private final Supplier<String> schema;
  private final Options options;
  private final Execution execution;
  private final Supplier<List<TableEntry>> tables;

  SourceNamespace(
      Database database, Supplier<String> schema, Options options, Execution execution) {
    this.database = database;
    this.schema = Suppliers.memoize(schema::get);
    this.options = options;
    this.execution = execution;
    this.tables = Suppliers.memoize(() -> database.source().tables(this.schema.get(), execution));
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
    Source source = database.source();
    String name = source.dialect().identifier(schema()) + "." + source.dialect().identifier(table);
    return SourceRelation.of(
        new SourceRelation.From(
            database, name, database.settings(options, execution.cancellation()), Optional.empty()),
        source.columns(schema(), table, execution));
  }

  @Override
  public Optional<SourceNamespace> sibling(String name) {
    return Optional.of(name)
        .filter(schema()::equals)
        .map(own -> this)
        .or(
            () ->
                Spelling.resolve(name, database.source().schemas(execution))
                    .map(exact -> new SourceNamespace(database, () -> exact, options, execution)));
  }
}
