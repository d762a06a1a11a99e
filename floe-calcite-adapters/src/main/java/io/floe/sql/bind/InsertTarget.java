package io.floe.sql.bind;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.config.Entity;
import io.floe.config.Sink;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.SessionState;
import io.floe.sql.catalog.SourceNamespace;
import java.util.List;
import java.util.Optional;

/**
 * The ClickHouse table that an INSERT names. It finds the table's columns and its entity by name.
 */
record InsertTarget(SourceNamespace namespace, ClickHouseServer server, TargetTable table) {
  static InsertTarget find(List<String> name, Catalog catalog, Cancellation cancellation) {
    Catalog.Found found = catalog.find(name);
    if (!(found.namespace() instanceof SourceNamespace namespace)
        || namespace.database().server().isEmpty()) {
      throw new FloeException(
          ErrorCode.READ_ONLY,
          String.join(".", name) + " is read-only",
          "Only the tables of a ClickHouse connection take INSERT");
    }
    // Behind a balancer a load keeps to one server, unless all of them share the table.
    ClickHouseServer server = namespace.database().server().orElseThrow().oneServer(cancellation);
    TargetTable table =
        TargetTable.describe(
            server, new TableName(namespace.schema(), found.table()), cancellation);
    return new InsertTarget(
        namespace,
        table.kind() == Topology.Kind.SHARED ? server.anyServerInSequence() : server,
        table);
  }

  /** The connection's own ClickHouse settings. */
  Options settings() {
    return server.config().settings();
  }

  /** As SQL names it. */
  String label() {
    String database = table.name().database();
    return namespace.database().name()
        + (database.equals(server.config().database()) ? "" : "." + database)
        + "."
        + table.name().table();
  }

  /** The exact name of a column that can be written. */
  Optional<String> findColumn(String name) {
    return Spelling.resolve(name, table.feedable());
  }

  /** The first argument says who named it. */
  String column(String who, String name) {
    return findColumn(name).orElseThrow(() -> cannotFeed(who, name));
  }

  private FloeException cannotFeed(String who, String name) {
    String named = who + " names the column " + name;
    List<String> all = Lists.transform(table.columns(), TargetTable.Field::name);
    Optional<String> computed = Spelling.resolve(name, all);
    if (computed.isPresent()) {
      String kind = table.columns().get(all.indexOf(computed.get())).kind();
      return new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "%s, which is %s in %s, so ClickHouse computes it".formatted(named, kind, label()),
          "Leave it out, or make it a DEFAULT column");
    }
    return new FloeException(
        ErrorCode.COLUMN_MISMATCH,
        "%s, but %s has no such column that can be written".formatted(named, label()),
        Spelling.suggest(name, table.feedable()));
  }

  /**
   * The table's contract. It holds through any connection to the same server, though one of this
   * connection comes first.
   */
  Optional<Entity> entity(SessionState session, Optional<String> wanted, Execution execution) {
    List<Entity> all =
        session.config().entities().stream()
            .filter(entity -> isTargetOf(entity, session, execution))
            .toList();
    List<Entity> near =
        all.stream()
            .filter(
                entity -> entity.sink().accepted().connection().equals(namespace.database().name()))
            .toList();
    List<Entity> chosen =
        wanted.isPresent()
            ? all.stream().filter(entity -> entity.name().equalsIgnoreCase(wanted.get())).toList()
            : near.isEmpty() ? all : near;
    if (chosen.size() > 1 || (chosen.isEmpty() && wanted.isPresent())) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "floe.entity must pick one of the entities of "
              + label()
              + ", which are: "
              + (all.isEmpty() ? "none" : all.stream().map(Entity::name).collect(joining(", "))),
          "SET floe.entity to one of them, or RESET it");
    }
    return chosen.stream().findFirst();
  }

  private boolean isTargetOf(Entity entity, SessionState session, Execution execution) {
    Sink.Table sink = entity.sink().accepted();
    SessionState.Place here = SessionState.Place.of(server.config().url(), table.name().database());
    Optional<SessionState.Place> there =
        session.placeOf(sink).filter(place -> place.database().equals(here.database()));
    if (there.isEmpty()
        || namespace.find(sink.table()).filter(table.name().table()::equals).isEmpty()) {
      return false;
    }
    try {
      return there.get().equals(here)
          || table.isAlsoOn(
              server,
              session.database(sink.connection()).server().orElseThrow(),
              execution.cancellation());
    } catch (FloeException e) {
      execution.cancellation().check();
      String doubt =
          "The entity %s names a table of this name on the connection %s, which cannot be asked whether it is %s."
              .formatted(entity.name(), sink.connection(), label());
      // Its masks would be passed by, if it is.
      if (entity.rules().schema().hasMasks()) {
        throw e.after(doubt);
      }
      execution.warn(
          ErrorCode.ENTITY_UNVERIFIED.warning(
              doubt + " Its rules are not applied. " + e.problem()));
      return false;
    }
  }
}
