package io.floe.sql.bind;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.config.Mask;
import io.floe.config.OutOfRange;
import io.floe.config.Schema;
import io.floe.error.Spelling;
import io.floe.gate.cast.Cast;
import io.floe.source.SourceCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Works out which columns a target needs for a query under an entity's rules, whether or not it has
 * them yet.
 */
final class QueryColumns {
  private final Schema schema;
  private final List<WantedColumn> query;
  private final List<String> offered;

  /**
   * @param declared its entry in the entity, if it has one
   * @param isFed false for one that the entity declares and the query lacks
   */
  record Needed(WantedColumn column, Optional<Schema.Declared> declared, boolean isFed) {
    boolean isDropped() {
      return declared.filter(Schema.Declared::isDropped).isPresent();
    }

    boolean isMasked() {
      return declared.flatMap(Schema.Declared::mask).isPresent();
    }
  }

  QueryColumns(Schema schema, List<WantedColumn> query) {
    this.schema = schema;
    this.query = query;
    this.offered =
        query.stream().map(column -> schema.matching().style().apply(column.name())).toList();
    SourceCatalog.checkDistinct(offered);
  }

  /** In the query's order, and then the declared ones that it lacks. */
  List<Needed> all() {
    ListMultimap<Integer, Schema.Declared> byPlace =
        Multimaps.index(
            schema.columns(),
            entry ->
                Spelling.resolve(
                        schema.matching().style().apply(entry.source().orElse(entry.name())),
                        offered)
                    .map(offered::indexOf)
                    .orElse(-1));
    List<Needed> needed = new ArrayList<>();
    for (int place = 0; place < query.size(); place++) {
      WantedColumn column = query.get(place).named(offered.get(place));
      byPlace
          .get(place)
          .forEach(
              entry ->
                  needed.add(
                      declared(
                          entry.source().isPresent() ? column.named(entry.name()) : column,
                          entry,
                          true)));
      if (!byPlace.containsKey(place) && !schema.matching().refusesExtra()) {
        needed.add(new Needed(column, Optional.empty(), true));
      }
    }
    for (Schema.Declared entry : byPlace.get(-1)) {
      String name =
          entry.source().isPresent() ? entry.name() : schema.matching().style().apply(entry.name());
      needed.add(declared(WantedColumn.own(name, "String", true), entry, false));
    }
    return needed;
  }

  private Needed declared(WantedColumn column, Schema.Declared entry, boolean isFed) {
    Optional<Mask.Strategy> mask = entry.mask().map(Mask::strategy);
    boolean isRequired = !entry.nullable() || schema.primaryKey().contains(entry.name());
    boolean mayBeNull =
        !isRequired
            && (column.nullable()
                || mask.equals(Optional.of(Mask.Strategy.NULLIFY))
                || !entry.format().nullValues().isEmpty()
                || entry.format().outOfRange().equals(Optional.of(OutOfRange.SET_NULL)));
    WantedColumn typed =
        mask.filter(strategy -> strategy != Mask.Strategy.NULLIFY).isPresent()
            ? WantedColumn.own(column.name(), "String", true)
            : column.declared(entry.type(), Cast.typeOf(entry.type()));
    return new Needed(typed.as(typed.type(), mayBeNull), Optional.of(entry), isFed);
  }
}
