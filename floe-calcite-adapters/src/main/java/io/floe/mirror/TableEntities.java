package io.floe.mirror;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.floe.batch.Execution;
import io.floe.clickhouse.read.ClickHouseSource;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.clickhouse.table.TypeProposal;
import io.floe.config.DeclaredType;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.source.ColumnDeclaration;
import io.floe.source.Source;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceColumn;
import io.floe.source.TableDescription;
import io.floe.source.TypeHint;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads a source's catalog, and makes the entities of a mirror's tables. A table whose entity
 * cannot be made fails alone.
 */
public final class TableEntities {
  private final Mirror mirror;
  private final TableListing listing;
  private final Source source;
  private final Execution execution;
  private final Map<String, FloeException> failures = new HashMap<>();

  TableEntities(Mirror mirror, TableListing listing, Source source, Execution execution) {
    this.mirror = mirror;
    this.listing = listing;
    this.source = source;
    this.execution = execution;
  }

  /** A source's column as a load would create it. */
  public static WantedColumn wanted(Source source, SourceColumn column) {
    ColumnDeclaration declared = column.declaration();
    if (source instanceof ClickHouseSource) {
      return WantedColumn.of(
          column.column(),
          TypeProposal.keeping(column.column(), declared.type()),
          false,
          declared.remarks());
    }
    Optional<TypeHint> hint = source.hint(column.column(), declared.type());
    return WantedColumn.of(
        column.column(),
        TypeProposal.of(column.column(), declared.type(), hint),
        declared.type().isEmpty(),
        declared.remarks());
  }

  /** By their entities' names, in that order. */
  Map<String, MirroredTable> of(List<String> tables) {
    Map<String, String> entries = listing.entries();
    Map<String, TableDescription> described =
        describe(mirror.defaultColumns().isEmpty() ? tables : listing.tables());
    checkDefaults(described.values());
    Map<String, MirroredTable> mirrored = new LinkedHashMap<>();
    Map<List<String>, String> targets = new HashMap<>();
    for (String table : tables) {
      TableDescription description = requireNonNull(described.get(table));
      Entity entity = mirror.standIn(mirror.entityOf(table), table);
      try {
        checkRulesOfParents(table, entries.keySet());
        entity = entityOf(table, Optional.ofNullable(entries.get(table)), description);
      } catch (FloeException e) {
        failures.putIfAbsent(table, e);
      }
      String other = targets.put(entity.sink().accepted().sqlName(), table);
      if (other != null) {
        throw new FloeException(
            ErrorCode.CONFIG_INVALID,
            "The mirror %s would load %s and %s into one table"
                .formatted(mirror.name(), other, table),
            "Give each its own");
      }
      String from =
          listing.isReadAlone(table)
              ? source.dialect().tableAlone(listing.schema(), table)
              : source.dialect().table(listing.schema(), table);
      mirrored.put(
          entity.name(),
          new MirroredTable(
              entity,
              source,
              listing.schema(),
              table,
              from,
              description.columns(),
              Optional.ofNullable(failures.get(table))));
    }
    return mirrored;
  }

  /** A child that becomes a table of its own would else leave its parent's masks behind. */
  private void checkRulesOfParents(String table, Set<String> withRules) {
    Optional<String> parent = listing.ancestorsOf(table).filter(withRules::contains).findFirst();
    if (parent.isPresent() && !withRules.contains(table)) {
      throw new FloeException(
          ErrorCode.CONFIG_INVALID,
          "The table %s is loaded apart from its parent %s, whose rules under tables do not reach it"
              .formatted(table, parent.get()),
          "Give it an entry of its own there, or exclude it");
    }
  }

  private Entity entityOf(String table, Optional<String> entry, TableDescription description) {
    if (description.columns().isEmpty()) {
      throw new FloeException(
          ErrorCode.TABLE_NOT_FOUND,
          "The table " + table + " shows no columns",
          "Check the user's grants, or exclude it from the mirror");
    }
    Map<String, DeclaredType> columns = new LinkedHashMap<>();
    description
        .columns()
        .forEach(
            column -> columns.put(column.column().name(), wanted(source, column).declaredType()));
    // ClickHouse's key only orders rows.
    boolean isUnique = !(source instanceof ClickHouseSource) && !listing.mayRepeatKeys(table);
    return mirror
        .template()
        .apply(new Mirror.Table(table, entry, columns, isUnique ? description.key() : List.of()));
  }

  private Map<String, TableDescription> describe(List<String> tables) {
    SourceCatalog catalog = source.catalog(Map.of(), execution);
    return tables.isEmpty()
        ? Map.of()
        : catalog
            .describe(listing.schema(), tables)
            .orElseGet(() -> Maps.toMap(tables, table -> describe(catalog, table)));
  }

  private TableDescription describe(SourceCatalog catalog, String table) {
    try {
      return new TableDescription(
          catalog.columns(listing.schema(), table), catalog.primaryKey(listing.schema(), table));
    } catch (FloeException e) {
      if (e.code() != ErrorCode.SOURCE_FAILED) {
        throw e;
      }
      failures.put(table, e);
      return new TableDescription(List.of(), List.of());
    }
  }

  /**
   * A default applies to the tables that have its column, so a mistyped one would apply to none.
   */
  private void checkDefaults(Collection<TableDescription> tables) {
    Set<String> columns =
        tables.stream()
            .flatMap(table -> table.columns().stream())
            .map(column -> column.column().name())
            .collect(toSet());
    for (String name : mirror.defaultColumns()) {
      if (columns.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new FloeException(
            ErrorCode.COLUMN_MISMATCH,
            "The defaults of the mirror %s name the column %s, which none of its tables has"
                .formatted(mirror.name(), name),
            Spelling.suggest(name, columns));
      }
    }
  }
}
