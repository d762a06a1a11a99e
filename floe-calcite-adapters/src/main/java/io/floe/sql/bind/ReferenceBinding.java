package io.floe.sql.bind;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.floe.clickhouse.probe.ReferenceProbe;
import io.floe.clickhouse.schema.ValueKind;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.config.Entity;
import io.floe.config.Mask;
import io.floe.config.OutOfRange;
import io.floe.config.Schema;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.ReferenceRule;
import io.floe.gate.rule.Rule;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds one reference to the load's columns and to the table that it names. */
record ReferenceBinding(
    InsertPlanner planner, TargetColumns columns, Contract contract, Schema.Reference reference) {
  Rule rule() {
    List<ColumnMapping> own = reference.columns().stream().map(this::mappingOf).toList();
    Severity severity = reference.severity().orElse(contract.severity());
    // A column that the statement does not feed is NULL, or gets its default in ClickHouse.
    if (own.stream().anyMatch(mapping -> mapping.input().isEmpty())) {
      return new ReferenceRule(reference.name(), severity, own, Optional::empty);
    }
    boolean isOfItself = planner.session().names(reference.table(), columns.target().sink(), false);
    // As where a mirror's default reaches the referenced table too.
    if (isOfItself
        && Iterables.elementsEqual(
            Lists.transform(own, mapping -> Ascii.toLowerCase(mapping.name())),
            Lists.transform(reference.key(), Ascii::toLowerCase))) {
      return new ReferenceRule(reference.name(), severity, own, Optional::empty);
    }
    if (isOfItself && columns.identity().mode().isOverwrite()) {
      throw new FloeException(
          ErrorCode.UNFIT_TARGET,
          "Its table is the one whose rows this overwrite replaces",
          "Append or merge, where a row's parent must have come in an earlier load");
    }
    if (isOfItself && columns.target().table().isNew()) {
      return new ReferenceRule(reference.name(), severity, own, () -> Optional.of(TargetKeys.NONE));
    }
    Optional<InsertTarget> found = find();
    if (found.isEmpty()) {
      return new ReferenceRule(reference.name(), severity, own, this::withoutItsTable);
    }
    InsertTarget parent = found.get();
    checkIsWhole(parent);
    List<String> key = reference.key().stream().map(name -> columnOf(parent, name)).toList();
    List<Entity> owners =
        new TargetEntities(parent, planner.session(), planner.catalog()).withTheirMasks();
    List<ColumnMapping> sent =
        Streams.zip(
                own.stream(),
                key.stream(),
                (mapping, column) -> asLookedFor(mapping, parent, column, owners))
            .toList();
    ReferenceProbe probe =
        new ReferenceProbe(
            parent.server(),
            parent.table(),
            key,
            sent.stream()
                .map(
                    mapping ->
                        mapping.target().nullable()
                            ? "Nullable(" + mapping.targetType() + ")"
                            : mapping.targetType())
                .toList(),
            planner.catalog().execution());
    return new ReferenceRule(
        reference.name(),
        severity,
        sent,
        () -> {
          probe.catchUp();
          return Optional.of(TargetKeys.askedBy(probe::findAmong));
        });
  }

  private ColumnMapping mappingOf(String name) {
    String exact = columns.exact(name);
    return contract.mappings().stream()
        .filter(mapping -> mapping.name().equals(exact))
        .findFirst()
        .orElseGet(
            () ->
                new ColumnMapping(
                    Column.text(exact),
                    "String",
                    Optional.empty(),
                    Optional.empty(),
                    List.of(),
                    OutOfRange.REJECT));
  }

  /** Absent if it does not exist yet, and a load is to create it. */
  private Optional<InsertTarget> find() {
    try {
      return Optional.of(
          InsertTarget.find(reference.table(), planner.catalog(), planner.cancellation())
              .existing());
    } catch (FloeException e) {
      if (e.code() == ErrorCode.READ_ONLY) {
        throw new FloeException(
            ErrorCode.CONFIG_INVALID,
            "Its table " + label() + " is not in ClickHouse",
            "Load that table into ClickHouse, and name it there");
      }
      if (e.code() != ErrorCode.TABLE_NOT_FOUND
          || !planner.session().mayCreate(reference.table())) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Only a dry run may go on, since it has not created the table either. */
  private Optional<TargetKeys> withoutItsTable() {
    String problem =
        "The reference %s of the entity %s names %s, which does not exist yet"
            .formatted(reference.name(), columns.identity().name(), label());
    if (!columns.identity().options().dryRun()) {
      throw new FloeException(ErrorCode.TABLE_NOT_FOUND, problem, "Load that table first");
    }
    planner
        .catalog()
        .execution()
        .warn(
            ErrorCode.REFERENCE_UNCHECKED.warning(
                problem + ", so this dry run does not check it."));
    return Optional.empty();
  }

  private void checkIsWhole(InsertTarget parent) {
    TargetTable table = parent.table();
    if (parent.server().isPinned()
        && !table.kind().isReplicated()
        && table.kind() != Topology.Kind.DISTRIBUTED) {
      throw new FloeException(
          ErrorCode.UNFIT_TARGET,
          "Its table " + label() + " is not replicated, and several servers answer at its URL",
          "Name a Replicated or a Distributed table, or a connection to one server");
    }
  }

  private static String columnOf(InsertTarget parent, String name) {
    List<String> all =
        parent.table().namesOf(field -> !parent.table().ephemeral().contains(field.name()));
    return Spelling.resolve(name, all)
        .orElseThrow(
            () ->
                new FloeException(
                    ErrorCode.COLUMN_MISMATCH,
                    parent.label() + " has no column " + name,
                    Spelling.suggest(name, all)));
  }

  /**
   * Rules see a value before its mask. Where the other table holds hashes, it is hashed as there.
   */
  private static ColumnMapping asLookedFor(
      ColumnMapping mapping, InsertTarget parent, String column, List<Entity> owners) {
    Optional<Mask> theirs =
        owners.stream()
            .map(entity -> entity.rules().schema())
            .flatMap(
                schema ->
                    schema.columns().stream()
                        .filter(
                            declared ->
                                (declared.source().isPresent()
                                        ? declared.name()
                                        : schema.matching().style().apply(declared.name()))
                                    .equalsIgnoreCase(column)))
            .flatMap(declared -> declared.mask().stream())
            .findFirst();
    if (theirs.filter(mask -> mask.strategy() != Mask.Strategy.HASH).isPresent()) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "%s of %s is masked, so no value can be found in it".formatted(column, parent.label()),
          "Give it the strategy hash, or refer to another column");
    }
    ColumnMapping sent =
        theirs.isPresent() || (mapping.mask().isPresent() && mapping.checkedType().isBytes())
            ? mapping.asText(theirs)
            : mapping.unmasked(dropped -> WantedColumn.of(dropped).type());
    Optional<ColumnType> stored = parent.table().known(column).map(Column::type);
    if (stored
            .filter(
                type ->
                    type.isBytes()
                        ? sent.target().type().isBytes()
                        : ValueKind.of(type) == ValueKind.of(sent.target().type()))
            .isEmpty()
        || Stream.of(sent.targetType(), ClickHouseTypes.withoutNull(parent.table().typeOf(column)))
            .anyMatch(type -> type.matches("(Array|Map|Tuple|Nested|Variant|Dynamic|JSON).*"))) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "%s is %s, and cannot be compared with %s of %s, which is %s"
              .formatted(
                  mapping.name(),
                  sent.targetType(),
                  column,
                  parent.label(),
                  parent.table().typeOf(column)),
          "Give both columns one plain type");
    }
    return sent;
  }

  private String label() {
    return String.join(".", reference.table());
  }
}
