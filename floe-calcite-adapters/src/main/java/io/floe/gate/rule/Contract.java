package io.floe.gate.rule;

import com.google.common.collect.Streams;
import io.floe.config.EntityRules;
import io.floe.config.Schema;
import io.floe.config.WriteMode;
import io.floe.config.option.Severity;
import io.floe.gate.cast.ColumnMapping;
import io.floe.type.Column;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * All that one load's rows must satisfy: an entity's rules, bound to the target's own types.
 *
 * @param rules with the target's own names
 * @param mappings the columns that are fed or declared, declared ones first
 * @param checks the rules of single rows that the entity names: its references, then its checks
 */
public record Contract(
    Severity severity,
    EntityRules rules,
    WriteMode mode,
    List<ColumnMapping> mappings,
    List<Rule> checks,
    List<Rule> assertions) {
  /** Puts the declared columns first, which is the order of their errors. */
  public static Contract bind(
      Severity severity, EntityRules rules, WriteMode mode, List<ColumnMapping> mappings) {
    List<Schema.Declared> declared = rules.schema().columns();
    ToIntFunction<ColumnMapping> place =
        mapping -> mapping.declared().map(declared::indexOf).orElse(Integer.MAX_VALUE);
    List<ColumnMapping> ordered = mappings.stream().sorted(Comparator.comparingInt(place)).toList();
    ordered.forEach(ColumnMapping::checkMaskFits);
    return new Contract(severity, rules, mode, ordered, List.of(), List.of());
  }

  public Contract with(List<Rule> ofRows, List<Rule> ofAllRows) {
    return new Contract(severity, rules, mode, mappings, ofRows, ofAllRows);
  }

  /** The columns of an accepted batch. */
  public List<Column> written() {
    return mappings.stream().filter(ColumnMapping::isWritten).map(ColumnMapping::target).toList();
  }

  /** The columns that a check reads, in the order of the mappings. */
  public List<Column> checked() {
    return mappings.stream()
        .map(mapping -> new Column(mapping.name(), mapping.checkedType(), true))
        .toList();
  }

  public Schema schema() {
    return rules.schema();
  }

  /**
   * The severity of a key's rules. A merge can do nothing with a row that has no key of its own.
   */
  public Severity severityOf(List<String> key) {
    return atLeastReject(mode.isMerge() && key.equals(rules.schema().primaryKey()));
  }

  /** For a row that cannot be loaded even under warn. */
  Severity severityOfUnloadable() {
    return atLeastReject(true);
  }

  /** Positions in the mappings, in the order of their errors. */
  public List<Integer> required() {
    Schema schema = schema();
    return positionsOf(
        Streams.concat(
                schema.columns().stream()
                    .filter(column -> !column.nullable())
                    .map(Schema.Declared::name),
                schema.primaryKey().stream(),
                written().stream().filter(column -> !column.nullable()).map(Column::name))
            .distinct()
            .toList());
  }

  /** Even under warn, ClickHouse would store something else for a NULL that it cannot hold. */
  public Severity severityOfNull(ColumnMapping mapping) {
    return atLeastReject(
        !mapping.target().nullable()
            || (mode.isMerge() && rules.schema().primaryKey().contains(mapping.name())));
  }

  List<Integer> positionsOf(List<String> columns) {
    List<String> names = mappings.stream().map(ColumnMapping::name).toList();
    return columns.stream().map(names::indexOf).toList();
  }

  public List<ColumnMapping> mappingsOf(List<String> columns) {
    return positionsOf(columns).stream().map(mappings::get).toList();
  }

  private Severity atLeastReject(boolean mustKeepOut) {
    return mustKeepOut && severity == Severity.WARN ? Severity.REJECT : severity;
  }
}
