package io.floe.sql.plan;

import static java.util.stream.Collectors.joining;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.ClickHouseServer;
import io.floe.clickhouse.TableName;
import io.floe.clickhouse.TargetTable;
import io.floe.config.Entity;
import io.floe.config.Options;
import io.floe.config.Schema;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SourceNamespace;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The ClickHouse table that an INSERT names, with its entity, if it has one. */
record InsertTarget(
    SourceNamespace namespace,
    ClickHouseServer server,
    TargetTable table,
    Optional<Entity> entity) {
  static InsertTarget find(
      List<String> name,
      Catalog catalog,
      List<Entity> entities,
      Options options,
      Cancellation cancellation) {
    Catalog.Found found = catalog.find(name);
    if (!(found.namespace() instanceof SourceNamespace namespace)
        || namespace.database().server().isEmpty()) {
      throw new FloeException(
          ErrorCode.READ_ONLY,
          String.join(".", name) + " is read-only",
          "Only the tables of a ClickHouse connection take INSERT");
    }
    ClickHouseServer server = namespace.database().server().orElseThrow();
    TargetTable table =
        TargetTable.describe(
            server, new TableName(namespace.schema(), found.table()), cancellation);
    table.checkStageable(server, cancellation);
    InsertTarget target = new InsertTarget(namespace, server, table, Optional.empty());
    return new InsertTarget(
        namespace,
        server,
        table,
        target.choose(entities.stream().filter(target::isTargetOf).toList(), options));
  }

  /** As SQL names it. */
  String label() {
    String database = table.name().database();
    return namespace.database().name()
        + (database.equals(server.config().database()) ? "" : "." + database)
        + "."
        + table.name().table();
  }

  /** The column's exact name. The first argument says who named it. */
  String column(String who, String name) {
    Set<String> columns = table.types().keySet();
    return Spelling.resolve(name, columns)
        .orElseThrow(
            () ->
                new FloeException(
                    ErrorCode.COLUMN_MISMATCH,
                    "%s names the column %s, but %s has no such column that can be written"
                        .formatted(who, name, label()),
                    Spelling.suggest(name, columns)));
  }

  /** The entity's schema, in the target's own spelling of each name. */
  Schema schema() {
    return entity
        .map(known -> known.schema().renamed(name -> column("The entity " + known.name(), name)))
        .orElse(Schema.NONE);
  }

  private boolean isTargetOf(Entity candidate) {
    Entity.Target target = candidate.target();
    return target.connection().equals(namespace.database().name())
        && target
            .database()
            .orElse(server.config().database())
            .equalsIgnoreCase(table.name().database())
        && namespace.find(target.table()).filter(table.name().table()::equals).isPresent();
  }

  private Optional<Entity> choose(List<Entity> candidates, Options options) {
    List<Entity> chosen =
        candidates.stream()
            .filter(
                candidate -> options.entity().map(candidate.name()::equalsIgnoreCase).orElse(true))
            .toList();
    if (chosen.size() > 1 || (chosen.isEmpty() && options.entity().isPresent())) {
      String names =
          candidates.isEmpty()
              ? "none"
              : candidates.stream().map(Entity::name).collect(joining(", "));
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "floe.entity must pick one of the entities of " + label() + ", which are: " + names,
          "SET floe.entity to one of them, or RESET it");
    }
    return chosen.stream().findFirst();
  }
}
