package io.floe.sql.provenance;

import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import io.floe.error.FloeException;
import io.floe.load.plan.Provenance;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.plan.Query;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.relation.Basis;
import io.floe.sql.relation.ColumnLineage;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RelationTable;
import io.floe.sql.relation.Scan;
import io.floe.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * Traces a query's columns back to its sources' tables, also through views and through a source's
 * own SQL where that can be read as the driver's.
 */
public final class ProvenanceFinder {
  private final Catalog catalog;
  private final RelNode plan;

  /** By the name that the query gives it. */
  private final Map<List<String>, Traced> tables = new LinkedHashMap<>();

  /** The function takes the name of one of the table's columns. */
  private record Traced(
      List<Provenance.Dataset> inputs, Function<String, List<Provenance.Field>> fields) {}

  /** Takes a query as it was written. */
  public ProvenanceFinder(Catalog catalog, RelNode query) {
    this.catalog = catalog;
    // Its subqueries become joins, and each table keeps a scan of its own.
    this.plan = new QueryPlanner(catalog, false).optimize(new Query(query, List.of())).root();
    for (RelNode node : Traverser.<RelNode>forGraph(RelNode::getInputs).depthFirstPreOrder(plan)) {
      if (node instanceof Scan scan) {
        tables.computeIfAbsent(
            scan.getTable().getQualifiedName(),
            name -> trace(scan.getTable().unwrapOrThrow(RelationTable.class).relation()));
      }
    }
  }

  public List<Provenance.Dataset> inputs() {
    return tables.values().stream().flatMap(table -> table.inputs.stream()).distinct().toList();
  }

  /** Of the query's column at that place. */
  public List<Provenance.Field> fieldsOf(int column) {
    boolean isUnchanged = ColumnLineage.unchanged(plan, column).isPresent();
    return ColumnLineage.of(plan, column)
        .flatMap(
            origin ->
                Stream.ofNullable(tables.get(origin.table()))
                    .flatMap(table -> table.fields.apply(origin.column().name()).stream()))
        .map(
            field ->
                new Provenance.Field(
                    field.dataset(), field.name(), isUnchanged && field.isUnchanged()))
        .distinct()
        .toList();
  }

  private Traced trace(Relation table) {
    List<String> columns = Lists.transform(table.columns(), Column::name);
    Basis basis = table.basis().orElse(null);
    if (basis instanceof Basis.Table own) {
      return asItIs(
          own.connection(),
          Stream.of(own.schema(), own.table()).filter(part -> !part.isEmpty()).toList(),
          false);
    }
    if (basis instanceof Basis.NativeQuery query) {
      return read(query, columns).orElseGet(() -> asItIs(query.connection(), query.name(), true));
    }
    return basis instanceof Basis.View view
        ? through(view.query(), columns)
        : new Traced(List.of(), column -> List.of());
  }

  /** Absent if it uses what only its own dialect has. */
  private Optional<Traced> read(Basis.NativeQuery written, List<String> columns) {
    try {
      Query query =
          QueryPlanner.explained(
              catalog.execution(),
              () ->
                  QueryPlanner.within(catalog, written.connection())
                      .analyse(CommandParser.query(written.sql())));
      return Optional.of(query)
          .filter(same -> same.names().size() == columns.size())
          .map(same -> through(same.root(), columns));
    } catch (FloeException e) {
      catalog.execution().cancellation().check();
      return Optional.empty();
    }
  }

  private Traced through(RelNode query, List<String> columns) {
    ProvenanceFinder inner = new ProvenanceFinder(catalog, query);
    return new Traced(inner.inputs(), column -> inner.fieldsOf(columns.indexOf(column)));
  }

  private Traced asItIs(String connection, List<String> name, boolean isQuery) {
    Provenance.Dataset dataset =
        new Provenance.Dataset(
            connection, catalog.connection(connection).database().source().family(), name, isQuery);
    return new Traced(
        List.of(dataset), column -> List.of(new Provenance.Field(dataset, column, true)));
  }
}
