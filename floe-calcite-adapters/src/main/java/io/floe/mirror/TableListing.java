package io.floe.mirror;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.config.Mirror;
import io.floe.config.sync.Glob;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.source.ChildTable;
import io.floe.source.SourceCatalog;
import io.floe.source.TableEntry;
import java.sql.SQLWarning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The tables that a mirror takes from its source's schema, such that no row is in two of them. */
public final class TableListing {
  private final Mirror mirror;
  private final String schema;
  private final List<TableEntry> all;
  private final List<ChildTable> children;
  private final Map<String, String> parents = new HashMap<>();

  /**
   * The tables at the top of the families in which a child has columns of its own. Each of their
   * members is read alone.
   */
  private final Set<String> split;

  public TableListing(Mirror mirror, String schema, SourceCatalog catalog) {
    this.mirror = mirror;
    this.schema = schema;
    this.all = catalog.tables(schema);
    this.children = catalog.children(schema);
    children.forEach(child -> parents.putIfAbsent(child.name(), child.parent()));
    this.split =
        children.stream()
            .filter(ChildTable::addsColumns)
            .map(child -> rootOf(child.parent()))
            .collect(toSet());
  }

  /** In the order of their names. */
  public List<String> tables() {
    return all.stream()
        .filter(table -> mirror.from().views() || !table.isView())
        .map(TableEntry::name)
        .filter(
            table ->
                !table.startsWith(StagingRecord.PREFIX)
                    && mirror.from().covers(table)
                    && isTableOfItsOwn(table))
        .sorted()
        .toList();
  }

  /** The tables that those names of entities stand for. */
  public List<String> matching(List<Glob> names) {
    List<String> tables = tables();
    List<String> entities = Lists.transform(tables, mirror::entityOf);
    Set<String> exact =
        names.stream()
            .filter(Glob::isExact)
            .flatMap(name -> Spelling.resolve(name.text(), entities).stream())
            .collect(toSet());
    return tables.stream()
        .filter(
            table ->
                exact.contains(mirror.entityOf(table))
                    || names.stream()
                        .anyMatch(
                            name ->
                                name.matches(mirror.name())
                                    || (!name.isExact() && name.matches(mirror.entityOf(table)))))
        .toList();
  }

  /**
   * The name under {@code tables} of each table that has one. Throws if one names no table, since
   * its rules may be meant for another.
   */
  Map<String, String> entries() {
    List<String> names = Lists.transform(all, TableEntry::name);
    Map<String, String> entries = new HashMap<>();
    for (String entry : mirror.named().keySet()) {
      String table =
          Spelling.resolve(entry, names)
              .orElseThrow(
                  () ->
                      new FloeException(
                          ErrorCode.TABLE_NOT_FOUND,
                          "The mirror %s has %s under tables, but %s has no such table"
                              .formatted(mirror.name(), entry, source()),
                          Spelling.suggest(entry, names)));
      if (entries.put(table, entry) != null || !isTableOfItsOwn(table)) {
        throw new FloeException(
            ErrorCode.CONFIG_INVALID,
            "The mirror %s has %s under tables%s"
                .formatted(
                    mirror.name(),
                    table,
                    isTableOfItsOwn(table)
                        ? " twice"
                        : ", whose rows are loaded as those of " + rootOf(table)),
            "Keep its keys under one name, that of the whole table");
      }
    }
    return entries;
  }

  /**
   * Throws if there is no table at all, and warns of each name under {@code include} that gives
   * none.
   */
  void check(Consumer<SQLWarning> warnings) {
    List<String> tables = tables();
    if (tables.isEmpty()) {
      throw new FloeException(
          ErrorCode.TABLE_NOT_FOUND,
          "The mirror %s finds no table in %s".formatted(mirror.name(), source()),
          "Check its schema, include and exclude, and the user's grants");
    }
    mirror.from().include().stream()
        .filter(name -> tables.stream().noneMatch(name::matches))
        .forEach(
            name ->
                warnings.accept(
                    ErrorCode.TABLE_NOT_MIRRORED.warning(
                        "The mirror %s includes %s, but takes no such table from %s."
                            .formatted(mirror.name(), name.text(), source()))));
  }

  /** The tables above it, from its parent on. */
  Stream<String> ancestorsOf(String table) {
    return Stream.iterate(parents.get(table), Objects::nonNull, parents::get);
  }

  String schema() {
    return schema;
  }

  /** Whether it is to be read without the rows of its children. */
  boolean isReadAlone(String table) {
    return split.contains(rootOf(table));
  }

  /** Whether its rows come from children that its primary key does not hold over. */
  boolean mayRepeatKeys(String table) {
    return !isReadAlone(table)
        && children.stream()
            .anyMatch(child -> child.parent().equals(table) && !child.isPartition());
  }

  /**
   * A child is part of its parent, unless it is included by its very name and no table above it is
   * taken.
   */
  private boolean isTableOfItsOwn(String table) {
    return !parents.containsKey(table)
        || isReadAlone(table)
        || (isNamed(table)
            && ancestorsOf(table)
                .noneMatch(above -> mirror.from().covers(above) && isTableOfItsOwn(above)));
  }

  private boolean isNamed(String table) {
    return mirror.from().include().stream().anyMatch(name -> name.isExact() && name.matches(table));
  }

  private String rootOf(String table) {
    String parent = parents.get(table);
    return parent == null ? table : rootOf(parent);
  }

  private String source() {
    return "the connection " + mirror.from().connection() + " (" + schema + ")";
  }
}
