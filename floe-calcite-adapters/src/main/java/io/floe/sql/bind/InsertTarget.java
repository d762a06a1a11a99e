package io.floe.sql.bind;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.config.Sink;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Namespace;
import io.floe.sql.catalog.SourceNamespace;
import java.util.List;
import java.util.Optional;

/** The ClickHouse table that an INSERT names. It finds the table's columns by name. */
record InsertTarget(SourceNamespace namespace, ClickHouseServer server, TargetTable table) {
  /** The table need not exist, but its database must. */
  static InsertTarget find(List<String> name, Catalog catalog, Cancellation cancellation) {
    Namespace home = catalog.namespaceOf(name).namespace();
    if (!(home instanceof SourceNamespace namespace) || !namespace.isWritable()) {

      throw new FloeException(
          ErrorCode.READ_ONLY,
          String.join(".", name) + " is read-only",
          "Only the tables of a ClickHouse connection take INSERT");
    }
    String written = name.get(name.size() - 1);
    InsertTarget asWritten =
        exact(namespace, new TableName(namespace.schema(), written), cancellation);
    // Most names are exact, and need no list of the database's tables.
    Optional<String> inAnotherCase =
        asWritten.table.isNew() ? namespace.find(written) : Optional.empty();
    return inAnotherCase
        .map(found -> exact(namespace, new TableName(namespace.schema(), found), cancellation))
        .orElse(asWritten);
  }

  /** By its exact name. Neither it nor its database need exist. */
  static InsertTarget exact(SourceNamespace connection, TableName name, Cancellation cancellation) {
    // Behind a balancer a load keeps to one server, unless all of them share the table.
    ClickHouseServer server = connection.writable().oneServer(cancellation);
    TargetTable table =
        TargetTable.find(server, name, cancellation)
            .orElseGet(() -> TargetTable.absent(server, name, cancellation));
    return new InsertTarget(
        connection,
        table.kind() == Topology.Kind.SHARED ? server.anyServerInSequence() : server,
        table);
  }

  /** Throws if there is no such table. */
  InsertTarget existing() {
    if (table.isNew()) {
      namespace.require(table.name().table());
      throw new FloeException(
          ErrorCode.TABLE_NOT_FOUND,
          "The table " + table.name() + " does not exist",
          "Create it in ClickHouse first");
    }
    return this;
  }

  InsertTarget with(TargetTable planned) {
    return new InsertTarget(namespace, server, planned);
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

  /** As a file would name it. */
  Sink.Table sink() {
    return new Sink.Table(
        namespace.database().name(),
        Optional.of(table.name().database()),
        table.name().table(),
        Options.NONE,
        Optional.empty());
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
}
