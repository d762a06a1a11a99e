package io.floe.sql.bind;

import com.google.common.collect.Lists;
import io.floe.clickhouse.schema.TableMark;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.config.DeclaredType;
import io.floe.config.EntityRules;
import io.floe.config.MergeOptions;
import io.floe.config.OutOfRange;
import io.floe.config.Schema;
import io.floe.config.WriteMode;
import io.floe.config.option.Severity;
import io.floe.config.sync.Watermark;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.rule.Contract;
import io.floe.load.plan.LoadIdentity;
import io.floe.load.plan.LoadPlan;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The columns that a load may feed, and its entity's rules in the target's own spelling of each
 * name.
 */
final class TargetColumns {
  private final TargetShape shape;
  private final InsertTarget target;
  private final LoadIdentity identity;
  private final EntityRules declared;
  private final EntityRules rules;
  private final MergeOptions merge;
  private final List<String> history;
  private final String who;

  TargetColumns(TargetShape shape, LoadIdentity identity) {
    this.shape = shape;
    this.target = shape.target();
    this.identity = identity;
    this.who = "The entity " + identity.name();
    this.declared = shape.rules();
    this.rules = declared.renamed(this::ofDeclared);
    checkDistinct(who, Lists.transform(rules.schema().columns(), Schema.Declared::name));
    MergeOptions written =
        identity
            .entity()
            .filter(entity -> identity.mode().isMerge())
            .map(entity -> entity.sink().merge())
            .orElse(MergeOptions.DEFAULT);
    UnaryOperator<String> exact = name -> target.findColumn(name).orElse(name);
    this.merge =
        new MergeOptions(
            written(written.ignored()),
            written(written.compared()),
            shape.change().lost(),
            exact.apply(written.currentFlag()),
            exact.apply(written.validFrom()),
            exact.apply(written.validTo()),
            written.deletes());
    this.history = merge.ownColumns(identity.mode());
    checkKeysAreStored();
  }

  InsertTarget target() {
    return target;
  }

  LoadIdentity identity() {
    return identity;
  }

  EntityRules rules() {
    return rules;
  }

  TargetShape shape() {
    return shape;
  }

  /** Only an entity's own run deletes, and only by keys that its query gives. */
  MergeOptions merge(LoadPlan.Purpose purpose, Set<String> fed) {
    List<String> key = rules.schema().primaryKey();
    boolean keepsDeletes = purpose == LoadPlan.Purpose.RUN || purpose == LoadPlan.Purpose.VERIFY;
    boolean needsKey =
        purpose == LoadPlan.Purpose.REPLAY
            || (keepsDeletes && merge.deletes().areApplied())
            || identity
                .entity()
                .filter(entity -> entity.replays() && purpose == LoadPlan.Purpose.RUN)
                .isPresent();
    if ((needsKey && !fed.containsAll(key))
        || (purpose == LoadPlan.Purpose.REPLAY && key.isEmpty())) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          who
              + (key.isEmpty()
                  ? " has no primary key, by which its rejects could be read again"
                  : " has the primary key "
                      + String.join(", ", key)
                      + ", which its query does not give"),
          "Declare schema.primary_key, and select its columns");
    }
    return keepsDeletes ? merge : merge.keepingMissing();
  }

  /**
   * Whether the driver has made that column a timestamp for the range of its dates. A date then
   * stays the same day in any zone.
   */
  boolean keepsDatesAsMidnight(String column, Column fed) {
    boolean isDate =
        rules
            .schema()
            .column(column)
            .map(entry -> entry.type() == DeclaredType.DATE)
            .orElse(fed.type().kind() == ColumnType.Kind.DATE);
    return isDate && takesTimestamps(column) && TableMark.entityOf(target.table()).isPresent();
  }

  String label() {
    return target.label();
  }

  /** Those that are fed by position, in the table's order. */
  List<String> all() {
    return target.table().writable().stream().filter(name -> !history.contains(name)).toList();
  }

  /** Those that BY NAME looks for. */
  List<String> named() {
    return Stream.concat(all().stream(), target.table().ephemeral().stream()).toList();
  }

  /** The exact names for an INSERT's list. */
  List<String> listed(List<String> names) {
    List<String> dropped =
        rules.schema().columns().stream()
            .filter(Schema.Declared::isDropped)
            .map(Schema.Declared::name)
            .toList();
    List<String> exact =
        names.stream()
            .map(
                name ->
                    Spelling.resolve(name, dropped)
                        .orElseGet(() -> target.column("The INSERT", name)))
            .toList();
    checkDistinct("The INSERT", exact);
    if (!Collections.disjoint(exact, history)) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "The INSERT lists a column that "
              + (identity.mode() == WriteMode.MERGE_SCD2 ? "merge_scd2" : "on_missing")
              + " fills by itself",
          "Leave out " + String.join(", ", history));
    }
    return exact;
  }

  /** The name under which BY NAME looks for a column in the query. */
  String sourceOf(String column) {
    return rules
        .schema()
        .column(column)
        .map(rules.schema().columns()::indexOf)
        .map(declared.schema().columns()::get)
        .map(entry -> entry.source().orElse(entry.name()))
        .orElse(column);
  }

  boolean takesTimestamps(String column) {
    return target.table().feedable().contains(column)
        && target.table().known(column).filter(known -> known.type().holdsTimestamps()).isPresent();
  }

  /** The contract over those inputs, without its checks. */
  Contract contract(Severity severity, Map<String, ColumnMapping.Input> inputs) {
    return Contract.bind(severity, rules, identity.mode(), mappings(inputs));
  }

  /** One for each column that has an input or is declared. */
  private List<ColumnMapping> mappings(Map<String, ColumnMapping.Input> inputs) {
    return Stream.concat(
            inputs.keySet().stream(), rules.schema().columns().stream().map(Schema.Declared::name))
        .distinct()
        .map(
            name -> {
              Optional<Schema.Declared> entry = rules.schema().column(name);
              boolean isDropped = entry.filter(Schema.Declared::isDropped).isPresent();
              Optional<ColumnMapping.Input> input = Optional.ofNullable(inputs.get(name));
              return new ColumnMapping(
                  isDropped
                      ? new Column(name, ColumnType.TEXT, true)
                      : column(name, input.map(ColumnMapping.Input::column)),
                  isDropped ? "String" : ClickHouseTypes.withoutNull(target.table().typeOf(name)),
                  input,
                  entry,
                  rules.nullValues(),
                  entry
                      .flatMap(declared -> declared.format().outOfRange())
                      .orElse(
                          shape.widenableDates().contains(name)
                              ? OutOfRange.CLAMP
                              : rules.outOfRange()));
            })
        .toList();
  }

  private Column column(String name, Optional<Column> fed) {
    Column column = target.table().column(name, fed);
    if (column.type().isVariant()
        && rules.schema().keys().stream().anyMatch(key -> key.contains(name))) {
      throw FloeException.unsupported(
          "The Variant or Dynamic column " + name + " in a key", "Make the key of other columns");
    }
    if (column.type().isVariant()
        && fed.filter(given -> given.type().storage() == Storage.Notation.VARIANT).isPresent()) {
      throw FloeException.unsupported(
          "Copying a Variant or Dynamic column into "
              + name
              + ", which would lose the types of its values,",
          "CAST it to the type that is wanted, or copy it with floe.native_execute");
    }
    return column;
  }

  /** The names under which a query has the values that the entity masks. */
  List<String> maskedSources() {
    return rules.schema().columns().stream()
        .filter(column -> column.mask().isPresent())
        .flatMap(column -> Stream.of(column.name(), sourceOf(column.name())))
        .toList();
  }

  /** Those that would be filled with NULL or zero. */
  List<String> unfed(Set<String> fed) {
    return target.table().namesOf(field -> field.kind().isEmpty()).stream()
        .filter(
            name -> !fed.contains(name) && !history.contains(name) && !merge.lost().contains(name))
        .toList();
  }

  /** The target's name for a column that the entity names, whether or not it declares it. */
  String exact(String name) {
    return Spelling.resolve(
            name, Lists.transform(declared.schema().columns(), Schema.Declared::name))
        .map(this::ofDeclared)
        .orElseGet(() -> target.column(who, name));
  }

  ColumnMapping watermark(Watermark watermark, List<ColumnMapping> mappings) {
    String name =
        declared.schema().column(watermark.column()).isPresent()
            ? ofDeclared(watermark.column())
            : target.column(who + "'s watermark", watermark.column());
    return mappings.stream()
        .filter(mapping -> mapping.name().equals(name) && mapping.input().isPresent())
        .findFirst()
        .orElseThrow(
            () ->
                new FloeException(
                    ErrorCode.COLUMN_MISMATCH,
                    who + " has the watermark " + name + ", which its query does not feed",
                    "Select it under that name, or give the column a source"));
  }

  /**
   * As in Floe, a column with no {@code source} is written under its normalised name. One that is
   * dropped need not exist.
   */
  private String ofDeclared(String name) {
    Schema.Declared entry = declared.schema().column(name).orElseThrow();
    return target
        .findColumn(
            entry.source().isPresent() ? name : declared.schema().matching().style().apply(name))
        .orElseGet(
            () ->
                entry.isDropped()
                    ? target.findColumn(name).orElse(name)
                    : target.column(who, name));
  }

  private List<String> written(List<String> names) {
    return names.stream()
        .filter(
            name ->
                declared.schema().column(name).filter(column -> !column.isDropped()).isPresent())
        .map(this::ofDeclared)
        .toList();
  }

  private void checkKeysAreStored() {
    for (String column : target.table().ephemeral()) {
      if (rules.schema().keys().stream().anyMatch(key -> key.contains(column))) {
        throw new FloeException(
            ErrorCode.UNFIT_TARGET,
            "%s has the column %s in a key, but it is EPHEMERAL in %s, which so keeps no value to compare"
                .formatted(who, column, label()),
            "Make the key of stored columns");
      }
    }
  }

  private static void checkDistinct(String who, List<String> names) {
    if (Set.copyOf(names).size() < names.size()) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          who + " lists a column twice: " + String.join(", ", names),
          "List each once");
    }
  }
}
