package io.floe.sql.procedure.draft;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.floe.clickhouse.table.TypeProposal;
import io.floe.config.ConnectionConfig;
import io.floe.config.option.DottedName;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.ColumnDeclaration;
import io.floe.source.Dialect;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Namespace;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.catalog.SourceNamespace;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A proposed ClickHouse table and entity for a source's table.
 *
 * @param source as a statement names it
 * @param query the source's own SELECT, where an entity can have one
 * @param key the source's primary key
 * @param keyIsUnique false for ClickHouse's, which only orders rows
 */
public record Draft(
    List<String> source,
    Optional<Query> query,
    Target target,
    List<DraftColumn> columns,
    List<String> key,
    boolean keyIsUnique) {
  public static final List<Column> COLUMNS =
      List.of(Column.text("contract_yaml"), Column.text("create_table"));

  record Query(ConnectionConfig.Kind format, String sql) {}

  /** A table that need not exist. The flag says whether it is in the connection's own database. */
  record Target(String connection, String database, boolean isAtHome, String table) {}

  /** One row. Only the source is asked anything. */
  public static Relation of(
      String sourceName, String targetName, SessionState session, Catalog catalog) {
    Target target = target(targetName, catalog);
    Catalog.Found found = catalog.find(DottedName.parts(sourceName));
    Namespace namespace = found.namespace();
    Optional<SourceNamespace> database =
        Optional.of(namespace)
            .filter(SourceNamespace.class::isInstance)
            .map(SourceNamespace.class::cast);
    boolean isClickHouse = database.flatMap(known -> known.database().server()).isPresent();
    List<String> key = namespace.primaryKey(found.table());
    boolean keyIsUnique = !isClickHouse;
    Map<String, ColumnDeclaration> declarations = namespace.declarations(found.table());
    List<DraftColumn> columns =
        namespace.relation(found.table()).columns().stream()
            .map(
                column -> {
                  ColumnDeclaration declared =
                      declarations.getOrDefault(column.name(), ColumnDeclaration.of(""));
                  return DraftColumn.of(
                      column,
                      declared,
                      isClickHouse
                          ? TypeProposal.keeping(column, declared.type())
                          : propose(column, declared.type(), database, key));
                })
            .toList();
    if (columns.isEmpty()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The table " + sourceName + " shows no columns",
          "Check the user's grants");
    }

    Optional<Query> query =
        database
            .filter(known -> !isClickHouse)
            .map(
                known ->
                    new Query(
                        requireNonNull(session.config().connections().get(known.database().name()))
                            .kind(),
                        select(known, found.table(), columns)));
    Draft draft = new Draft(found.name(), query, target, columns, key, keyIsUnique);
    return RowsRelation.of(
        COLUMNS,
        List.<@Nullable Object[]>of(
            new Object[] {new DraftYaml(draft).write(), new DraftDdl(draft).write()}));
  }

  private static TypeProposal propose(
      Column column, String declared, Optional<SourceNamespace> database, List<String> key) {
    TypeProposal proposal =
        TypeProposal.of(
            column,
            declared,
            database.flatMap(known -> known.database().source().hint(column, declared)));
    return column.nullable() && !key.contains(column.name()) ? proposal.nullable() : proposal;
  }

  /** The columns are listed, since * leaves out invisible ones. */
  private static String select(SourceNamespace namespace, String table, List<DraftColumn> columns) {
    Dialect dialect = namespace.database().source().dialect();
    return columns.stream()
        .map(column -> dialect.identifier(column.name()))
        .collect(joining(", ", "SELECT ", " FROM " + dialect.table(namespace.schema(), table)));
  }

  private static Target target(String written, Catalog catalog) {
    List<String> name = DottedName.parts(written);
    if (name.size() < 2 || name.size() > 3) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The target " + written + " is no table's name",
          "Write <connection>.<table> or <connection>.<database>.<table>");
    }
    SourceNamespace connection = catalog.connection(name.get(0));
    String home = connection.writable().config().database();
    String database = name.size() == 3 ? name.get(1) : home;
    return new Target(
        connection.database().name(), database, database.equals(home), name.get(name.size() - 1));
  }
}
