package io.floe.clickhouse.table;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Column;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The description of a ClickHouse table that is to be loaded. It is read anew for each statement.
 *
 * @param databaseUuid tells that two URLs lead to the same database; absent if it has none
 * @param columns in order
 * @param definition its CREATE statement
 * @param types with the ranges of its server
 * @param change present if this is the table as the load is to make it
 */
public record TargetTable(
    TableName name,
    String uuid,
    Optional<String> databaseUuid,
    TableEngine engine,
    Topology topology,
    List<Field> columns,
    String partitionKey,
    String definition,
    String comment,
    ClickHouseTypes types,
    Optional<Change> change) {
  private static final String NO_UUID = new UUID(0, 0).toString();

  /**
   * The load creates the table, or gives it other columns.
   *
   * @param before the table as it is now; absent if there is none
   */
  public record Change(Optional<TargetTable> before) {}

  /**
   * A column.
   *
   * @param type as ClickHouse prints it
   * @param kind empty, DEFAULT, MATERIALIZED, ALIAS or EPHEMERAL
   */
  public record Field(
      String name,
      String type,
      String kind,
      boolean inSortingKey,
      boolean inPartitionKey,
      String expression,
      String comment) {
    private static Field of(List<String> row) {
      return new Field(
          row.get(0),
          row.get(1),
          row.get(2),
          row.get(3).equals("1"),
          row.get(4).equals("1"),
          row.get(5),
          row.get(6));
    }

    public boolean isWritable() {
      return kind.isEmpty() || kind.equals("DEFAULT");
    }

    boolean isEphemeral() {
      return kind.equals("EPHEMERAL");
    }

    public boolean isStored() {
      return isWritable() || kind.equals("MATERIALIZED");
    }
  }

  public static TargetTable describe(
      ClickHouseServer server, TableName name, Cancellation cancellation) {
    return find(server, name, cancellation)
        .orElseThrow(
            () ->
                new FloeException(
                    ErrorCode.TABLE_NOT_FOUND,
                    "The table " + name + " does not exist",
                    "Create it in ClickHouse first"));
  }

  /** Absent if it does not exist, or the user may not see it. */
  public static Optional<TargetTable> find(
      ClickHouseServer server, TableName name, Cancellation cancellation) {
    // One request, as a union: ClickHouse plans that faster than a join or a subquery.
    ListMultimap<String, List<String>> rows = ArrayListMultimap.create();
    server
        .query(
            """
            SELECT 'table', toString(uuid), engine, engine_full, sorting_key, partition_key, create_table_query, comment, view_database, view
            FROM system.tables LEFT ARRAY JOIN dependencies_table AS view, dependencies_database AS view_database WHERE %1$s
            UNION ALL SELECT 'database', toString(uuid), engine, '', '', '', '', '', '', '' FROM system.databases WHERE name = %2$s
            UNION ALL SELECT 'column', name, type, default_kind, toString(is_in_sorting_key), toString(is_in_partition_key),
              default_expression, comment, toString(position), '' FROM system.columns WHERE %1$s
            """
                .formatted(name.filter(), Sql.text(name.database())),
            cancellation)
        .forEach(row -> rows.put(row.get(0), row.subList(1, row.size())));
    if (!rows.containsKey("table") || !rows.containsKey("database")) {
      return Optional.empty();
    }
    List<String> table = rows.get("table").get(0);
    List<String> database = rows.get("database").get(0);
    TableEngine engine = new TableEngine(table.get(1), table.get(2), table.get(3));
    List<TableName> views =
        rows.get("table").stream()
            .filter(row -> !row.get(8).isEmpty())
            .map(row -> new TableName(row.get(7), row.get(8)))
            .sorted(Comparator.comparing(TableName::database).thenComparing(TableName::table))
            .toList();
    return Optional.of(
        new TargetTable(
            name,
            table.get(0),
            Optional.of(database.get(0)).filter(known -> !known.equals(NO_UUID)),
            engine,
            new Topology(engine.topology(), database.get(1), views),
            rows.get("column").stream()
                .sorted(Comparator.comparingInt(row -> Integer.parseInt(row.get(7))))
                .map(Field::of)
                .toList(),
            table.get(4),
            table.get(5),
            table.get(6),
            new ClickHouseTypes(server.features().hasWideTimestamps(cancellation)),
            Optional.empty()));
  }

  /**
   * Stands for a table that does not exist, and has no columns yet. Its database need not exist
   * either.
   */
  public static TargetTable absent(
      ClickHouseServer server, TableName name, Cancellation cancellation) {
    Optional<List<String>> database =
        server
            .query(
                "SELECT engine, uuid FROM system.databases WHERE name = "
                    + Sql.text(name.database()),
                cancellation)
            .stream()
            .findFirst();
    return new TargetTable(
        name,
        NO_UUID,
        database.map(row -> row.get(1)).filter(known -> !known.equals(NO_UUID)),
        new TableEngine("", "", ""),
        new Topology(
            Topology.Kind.OTHER, database.map(row -> row.get(0)).orElse("Atomic"), List.of()),
        List.of(),
        "",
        "",
        "",
        new ClickHouseTypes(server.features().hasWideTimestamps(cancellation)),
        Optional.of(new Change(Optional.empty())));
  }

  /** The table as it is now. Absent if it does not exist. */
  public Optional<TargetTable> current() {
    return change.isPresent() ? change.get().before : Optional.of(this);
  }

  public boolean isNew() {
    return current().isEmpty();
  }

  /** Whether the load creates it, or gives it other columns. */
  public boolean isChanged() {
    return change.isPresent();
  }

  public Optional<Field> field(String column) {
    return columns.stream().filter(field -> field.name.equals(column)).findFirst();
  }

  public Topology.Kind kind() {
    return topology.kind();
  }

  /** The expressions of its partition key. None if it is not partitioned. */
  public List<String> partitionKeyParts() {
    List<SqlToken> outermost =
        SqlToken.of(partitionKey).stream().filter(token -> token.depth() == 0).toList();
    boolean isTuple =
        Lists.transform(outermost, SqlToken::text).equals(List.of("(", ")"))
            || (outermost.size() == 3 && partitionKey.startsWith("tuple("));
    return isTuple ? SqlToken.arguments(partitionKey) : SqlToken.split(partitionKey);
  }

  /** Whether rows or values may expire from it. */
  public boolean hasTtl() {
    return SqlToken.of(definition).stream().anyMatch(token -> token.text().equals("TTL"));
  }

  /** The columns whose values its parts hold. */
  public List<String> stored() {
    return namesOf(Field::isStored);
  }

  /** Takes the name in lower case. Absent if there is no such database, or it has no UUID. */
  public static Optional<String> databaseUuid(
      ClickHouseServer server, String database, Cancellation cancellation) {
    return server
        .query(
            "SELECT uuid FROM system.databases WHERE lowerUTF8(name) = " + Sql.text(database),
            cancellation)
        .stream()
        .map(row -> row.get(0))
        .filter(uuid -> !uuid.equals(NO_UUID))
        .findFirst();
  }

  /**
   * Whether another connection leads to this very table. Outside an Atomic database it has no UUID,
   * so the server's is compared.
   */
  public boolean isAlsoOn(ClickHouseServer own, ClickHouseServer other, Cancellation cancellation) {
    String sql =
        "SELECT %s FROM system.tables WHERE %s"
            .formatted(uuid.equals(NO_UUID) ? "serverUUID()" : "uuid", name.filter());
    return other
        .query(sql, cancellation)
        .equals(uuid.equals(NO_UUID) ? own.query(sql, cancellation) : List.of(List.of(uuid)));
  }

  /** The columns that an INSERT feeds if it lists none. */
  public List<String> writable() {
    return namesOf(Field::isWritable);
  }

  /** Those that it can feed by their names. */
  public List<String> feedable() {
    return namesOf(field -> field.isWritable() || field.isEphemeral());
  }

  public List<String> ephemeral() {
    return namesOf(Field::isEphemeral);
  }

  public String typeOf(String column) {
    return field(column).orElseThrow().type;
  }

  /**
   * The column of that exact name, as it takes the values of that one. Its type is refused only now
   * that a statement writes it.
   */
  public Column column(String column, Optional<Column> fed) {
    return types
        .column(column, typeOf(column), fed)
        .orElseThrow(
            () ->
                FloeException.unsupported(
                    "Writing the type %s of %s.%s".formatted(typeOf(column), name, column),
                    "List the other columns after the table's name, so that this one takes its"
                        + " default"));
  }

  /** As {@link #column}, but empty for a type that cannot be written. */
  public Optional<Column> known(String column) {
    return types.column(column, typeOf(column));
  }

  public List<String> namesOf(Predicate<Field> wanted) {
    return columns.stream().filter(wanted).map(Field::name).toList();
  }
}
