package io.floe.sql.plan;

import io.floe.batch.Cancellation;
import io.floe.batch.Column;
import io.floe.config.Entity;
import io.floe.config.Options;
import io.floe.config.Schema;
import io.floe.config.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.Contract;
import io.floe.load.LoadPlan;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlNodeList;

/** Plans an INSERT: matches the query's columns to the target's, and has the gate rule applied. */
public record InsertPlanner(
    Catalog catalog, List<Entity> entities, Options options, Cancellation cancellation) {
  /**
   * A load that is ready to run.
   *
   * @param root for EXPLAIN
   */
  public record Insert(RelNode root, LoadPlan load, Plan source) {}

  public Insert plan(SqlInsert insert) {
    if (!(insert.getTargetTable() instanceof SqlIdentifier name)) {
      throw FloeException.unsupported(
          "A hint or an extension on the target of an INSERT", "Name the table alone");
    }
    InsertTarget target = InsertTarget.find(name.names, catalog, entities, options, cancellation);
    QueryPlanner planner = new QueryPlanner(catalog, options.pushdown());
    QueryPlanner.Query query = planner.plan(insert.getSource(), 0);
    Plan source = query.plan();
    Options settings =
        target
            .entity()
            .map(entity -> entity.target().settings())
            .orElse(Options.NONE)
            .overriddenBy(options);
    LoadPlan load =
        new LoadPlan(
            target.entity().map(Entity::name).orElse(target.label()),
            target.label(),
            target.server(),
            target.table(),
            contract(target, fedColumns(insert, target), source.columns()),
            target.namespace().database().settings(settings, cancellation));
    RelNode root =
        Optimizer.apply(planner.insert(name.names, query.root()), WriteRel.gateRule(load));
    if (!(root instanceof WriteRel write && write.getInput() instanceof GateRel)) {
      throw new IllegalStateException("an INSERT was planned without its gate");
    }
    return new Insert(write, write.load(), source);
  }

  private static List<String> fedColumns(SqlInsert insert, InsertTarget target) {
    SqlNodeList listed = insert.getTargetColumnList();
    if (listed == null) {
      return List.copyOf(target.table().types().keySet());
    }
    List<String> names =
        listed.stream()
            .map(
                node -> target.column("The INSERT", String.join(".", ((SqlIdentifier) node).names)))
            .toList();
    if (Set.copyOf(names).size() < names.size()) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "The INSERT lists a column twice: " + String.join(", ", names),
          "List each once");
    }
    return names;
  }

  private Contract contract(InsertTarget target, List<String> fed, List<Column> source) {
    if (fed.size() != source.size()) {
      throw new FloeException(
          ErrorCode.COLUMN_MISMATCH,
          "The query has %s columns, but %s takes %s: %s"
              .formatted(source.size(), target.label(), fed.size(), String.join(", ", fed)),
          "Select one value for each, or list the columns after the table's name");
    }
    Map<String, Contract.Input> inputs = new HashMap<>();
    fed.forEach(
        name ->
            inputs.put(name, new Contract.Input(inputs.size(), source.get(inputs.size()).type())));
    Schema schema = target.schema();
    List<Column> written =
        Stream.concat(fed.stream(), schema.columns().stream().map(Schema.Declared::name))
            .distinct()
            .map(target.table()::column)
            .toList();
    Severity severity =
        options.severity().or(() -> target.entity().map(Entity::severity)).orElse(Severity.ABORT);
    return Contract.bind(severity, schema, written, inputs);
  }
}
