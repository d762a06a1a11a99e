package io.floe.config;

import io.floe.config.option.Options;
import io.floe.config.sync.Evolution;
import io.floe.config.sync.Glob;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A source's schema, each of whose tables is an entity once it has been found.
 *
 * @param to its table is the prefix of the targets' names
 * @param adopts whether it may load a table that it has not created
 * @param named the target of each table that stands under {@code tables}, by its name as written
 * @param defaultColumns those that its defaults name
 * @param referenced the tables that its references name
 * @param options those of its defaults
 * @param template throws if the file's keys do not fit the table
 */
public record Mirror(
    String name,
    From from,
    Sink.Table to,
    boolean adopts,
    Map<String, Sink.Table> named,
    List<String> defaultColumns,
    List<List<String>> referenced,
    Options options,
    Function<Table, Entity> template) {
  /** Which tables it takes. */
  public record From(
      String connection,
      Optional<String> schema,
      List<Glob> include,
      List<Glob> exclude,
      boolean views) {
    public boolean covers(String table) {
      return include.stream().anyMatch(pattern -> pattern.matches(table))
          && exclude.stream().noneMatch(pattern -> pattern.matches(table));
    }
  }

  /**
   * What has been found of one table.
   *
   * @param entry its name as written under {@code tables}, if it stands there
   */
  public record Table(
      String name, Optional<String> entry, Map<String, DeclaredType> columns, List<String> key) {
    /** Stands for the key of a table whose source has not been asked. */
    public static final String ANY_KEY = "the primary key";
  }

  /**
   * An entity with no rules, under which a failure is recorded that leaves the real one unknown.
   */
  public Entity standIn(String entity, String table) {
    Sink.Table target =
        new Sink.Table(
            to.connection(), to.database(), to.table() + table, Options.NONE, Optional.empty());
    return new Entity(
        entity,
        Optional.empty(),
        new Sink(
            target, Optional.empty(), WriteMode.OVERWRITE, MergeOptions.DEFAULT, Optional.empty()),
        EntityRules.NONE,
        Evolution.STRICT,
        Optional.empty(),
        false,
        options,
        Optional.empty());
  }

  public String entityOf(String table) {
    return name + "." + table;
  }

  /** The table of one of its entities. */
  public Optional<String> tableOf(String entity) {
    return Optional.of(entity)
        .filter(known -> known.startsWith(name + "."))
        .map(known -> known.substring(name.length() + 1));
  }
}
