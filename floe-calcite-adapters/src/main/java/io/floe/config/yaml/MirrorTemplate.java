package io.floe.config.yaml;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.floe.config.ConnectionConfig;
import io.floe.config.DeclaredType;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.config.OutOfRange;
import io.floe.config.Sink;
import io.floe.config.WriteMode;
import io.floe.config.option.Keywords;
import io.floe.config.option.Severity;
import io.floe.config.sync.Evolution;
import io.floe.config.sync.OnMissing;
import io.floe.config.yaml.tree.YamlEdits;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.Spelling;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Makes the entity of one of a mirror's tables. A table's own keys go over the mirror's defaults,
 * and those over what every mirror does.
 *
 * @param to its table is the prefix
 */
record MirrorTemplate(
    EntityReader reader,
    String mirror,
    ConnectionConfig source,
    Sink.Table to,
    YamlValue defaults,
    Map<String, YamlValue> tables) {
  private static final String WRITE_MODE = "sink.write_mode";
  private static final String MERGE = "sink.accepted.merge";

  /** Reading notes which variables are used, so one thread does it at a time. */
  synchronized Entity entity(Mirror.Table table) {
    YamlValue own = table.entry().map(tables::get).orElse(YamlEdits.at(defaults, Map.of()));
    NamedColumns all = new NamedColumns(YamlEdits.merge(defaults, own));
    Predicate<String> exists =
        name -> table.columns().keySet().stream().anyMatch(all.sourceOf(name)::equalsIgnoreCase);
    boolean hasOwnWatermark = YamlEdits.find(own, NamedColumns.WATERMARK).isPresent();
    YamlValue fitting =
        new NamedColumns(
                hasOwnWatermark ? YamlEdits.without(defaults, NamedColumns.WATERMARK) : defaults)
            .limitedTo(exists);
    boolean hasKey =
        YamlEdits.find(YamlEdits.merge(fitting, own), NamedColumns.PRIMARY_KEY)
            .map(key -> !key.isNull())
            .orElse(!table.key().isEmpty());
    YamlValue keys = YamlEdits.merge(applicable(fitting, own, hasKey), own);
    NamedColumns named = new NamedColumns(keys);
    for (YamlValue name : named.masked()) {
      if (!exists.test(name.text())) {
        throw name.invalid(
            "the table %s has no column %s to mask, and its values may now be in another"
                .formatted(table.name(), name.text()),
            "If it was renamed, put the new name under pii. If it is gone, remove it here");
      }
    }
    List<String> masksLeftOut =
        new NamedColumns(defaults)
            .masked().stream().map(YamlValue::text).filter(exists.negate()).toList();
    // A default's name for a column must not hide the table's own column of that name from its
    // mask.
    for (String name : masksLeftOut) {
      if (table.columns().keySet().stream().anyMatch(name::equalsIgnoreCase)) {
        throw own.invalid(
            "the table %s has the column %s, but the defaults mask %s under that name"
                .formatted(table.name(), name, all.sourceOf(name)),
            "Give the table its own entry for the column, with its source");
      }
    }
    return reader.read(
        YamlEdits.merge(YamlEdits.at(keys, base(table, named, hasKey)), keys),
        Optional.of(
            new Entity.MirrorTable(
                Keywords.of(source.kind()), mirror, source.name(), table.name(), masksLeftOut)));
  }

  /**
   * The entity of a table that has just the columns which the keys ask for. It shows their mistakes
   * before any database is opened.
   */
  Entity trial(Optional<String> entry) {
    NamedColumns named =
        new NamedColumns(
            entry.map(tables::get).map(own -> YamlEdits.merge(defaults, own)).orElse(defaults));
    String key = Mirror.Table.ANY_KEY;
    Map<String, DeclaredType> columns = new HashMap<>(Map.of(key, DeclaredType.INT64));
    for (YamlValue name : named.all()) {
      Set<String> given =
          named.entryOf(name.text()).map(column -> column.entries().keySet()).orElse(Set.of());
      columns.put(
          named.sourceOf(name.text()),
          given.contains("out_of_range") || given.contains("format")
              ? DeclaredType.DATETIME
              : given.stream().anyMatch(one -> one.endsWith("_separator"))
                  ? DeclaredType.DECIMAL
                  : DeclaredType.STRING);
    }
    named.inSource().forEach(name -> columns.putIfAbsent(name, DeclaredType.STRING));
    return entity(new Mirror.Table(entry.orElse("*"), entry, columns, List.of(key)));
  }

  /**
   * The defaults without what needs a key that the table lacks, or another write mode than its own.
   */
  private static YamlValue applicable(YamlValue defaults, YamlValue own, boolean hasKey) {
    YamlValue rest =
        hasKey || modeOf(defaults).filter(WriteMode::isMerge).isEmpty()
            ? defaults
            : YamlEdits.without(defaults, WRITE_MODE);
    WriteMode mode = modeOf(own).or(() -> modeOf(defaults)).orElse(WriteMode.MERGE_SCD1);
    if (!hasKey || modeOf(own).filter(other -> !other.isMerge()).isPresent()) {
      rest = YamlEdits.without(rest, MERGE);
    } else if (modeOf(own).isPresent() && mode != WriteMode.MERGE_SCD2) {
      rest = YamlEdits.without(rest, MERGE + ".scd2");
    }
    boolean readsAll =
        !hasKey
            || modeOf(own).filter(WriteMode::isOverwrite).isPresent()
            || YamlEdits.find(own, "incremental_mode")
                .filter(word -> word.text().equalsIgnoreCase("none"))
                .isPresent();
    return readsAll ? YamlEdits.without(rest, "incremental_mode", "watermark") : rest;
  }

  private static Optional<WriteMode> modeOf(YamlValue keys) {
    return YamlEdits.find(keys, WRITE_MODE)
        .filter(word -> !word.isNull())
        .map(word -> word.choice(WriteMode.class));
  }

  private Map<String, Object> base(Mirror.Table table, NamedColumns named, boolean hasKey) {
    WriteMode mode =
        modeOf(named.keys()).orElse(hasKey ? WriteMode.MERGE_SCD1 : WriteMode.OVERWRITE);
    Map<String, Object> target =
        new HashMap<>(
            Map.of(
                "connection", to.connection(), "table", to.table() + table.name(), "create", true));
    to.database().ifPresent(database -> target.put("database", database));
    Map<String, Object> accepted = new HashMap<>(Map.of("clickhouse", target));
    if (mode.isMerge()) {
      accepted.put("merge", Map.of("on_missing", Keywords.of(OnMissing.DELETE)));
    }
    List<String> key = Lists.transform(table.key(), named::nameOf);
    Map<String, Object> schema =
        new HashMap<>(
            Map.of(
                "columns",
                declared(table, named, key),
                "schema_evolution",
                Map.of("mode", Keywords.of(Evolution.WIDEN))));
    if (!key.isEmpty()) {
      schema.put("primary_key", key);
    }
    return Map.of(
        "name", mirror + "." + table.name(),
        "source", Map.of("options", Map.of("out_of_range", Keywords.of(OutOfRange.CLAMP))),
        "sink", Map.of("write_mode", Keywords.of(mode), "accepted", accepted),
        "policy", Map.of("severity", Keywords.of(Severity.REJECT), "replay", true),
        "schema", schema);
  }

  /** Only the columns that have a rule. For any other, the target's own type says all. */
  private static List<Map<String, String>> declared(
      Mirror.Table table, NamedColumns named, List<String> key) {
    Map<String, Map<String, String>> columns = new LinkedHashMap<>();
    for (String name : Iterables.concat(key, Lists.transform(named.all(), YamlValue::text))) {
      Optional<String> found = Spelling.resolve(named.sourceOf(name), table.columns().keySet());
      String spelt = found.filter(name::equalsIgnoreCase).orElse(name);
      if (found.isPresent() || named.entryOf(name).isPresent()) {
        columns.putIfAbsent(
            spelt,
            Map.of(
                "name",
                spelt,
                "type",
                Keywords.of(found.map(table.columns()::get).orElse(DeclaredType.STRING))));
      }
    }
    return List.copyOf(columns.values());
  }
}
