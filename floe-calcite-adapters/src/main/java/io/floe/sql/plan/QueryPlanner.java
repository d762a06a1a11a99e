package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.parse.SelectTree;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.sql.relation.Scan;
import io.floe.sql.type.Binding;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalTableModify;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;

/** Validates one statement's query, and turns it into relational operators. */
public final class QueryPlanner {
  private final SqlTypes types = new SqlTypes();
  private final Catalog catalog;
  private final TableResolver tables;
  private final RelOptCluster cluster;
  private final boolean pushdown;

  public QueryPlanner(Catalog catalog, boolean pushdown) {
    this(catalog, pushdown, List.of());
  }

  private QueryPlanner(Catalog catalog, boolean pushdown, List<String> prefix) {
    this.tables = new TableResolver(catalog, types, prefix);
    this.catalog = catalog;
    this.pushdown = pushdown;
    VolcanoPlanner planner = new VolcanoPlanner(Contexts.of(catalog.execution().cancellation()));
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    // Folding constants would cut timestamps to milliseconds.
    planner.setExecutor((builder, constants, reduced) -> reduced.addAll(constants));
    this.cluster = RelOptCluster.create(planner, new RexBuilder(types));
  }

  /** For SQL that names its tables as that connection's database does. */
  public static QueryPlanner within(Catalog catalog, String connection) {
    return new QueryPlanner(catalog, false, List.of(connection));
  }

  /** Runs a step that plans a statement, and turns any failure into a {@link FloeException}. */
  public static <T> T explained(Execution execution, Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException | Error e) {
      throw Throwables.getRootCause(e) instanceof StackOverflowError
          ? CommandParser.tooDeep()
          : execution.explain(e);
    }
  }

  /** Validates a query, and gives its operators as they were written. */
  public Query analyse(SqlNode written) {
    Optional<Relation> listing = new Listings(catalog, types).of(written);
    if (listing.isPresent()) {
      return selectAll("listing", listing.get());
    }
    SqlNode query = written;
    for (SqlShuttle rewrite :
        List.of(
            new ExpressionSizes(),
            new FunctionSpellings(),
            new SyntaxRewrites(),
            new NativeQueries(catalog, tables),
            new FinalTables(catalog, tables))) {
      query = requireNonNull(query.accept(rewrite));
    }
    query = TableAliases.tellApart(query);
    tables.registerTablesOf(query);
    try {
      RelRoot root = convert(query);
      return new Query(root.project(), root.validatedRowType.getFieldNames());
    } catch (CalciteException e) {
      throw FloeException.within(e).orElseGet(() -> invalid(String.valueOf(e.getMessage())));
    } catch (AssertionError | UnsupportedOperationException e) {
      FloeException refusal =
          FloeException.unsupported(
              "This form of query",
              "Give both SELECTs of a recursive query the same types, move an aggregate's FILTER into a CASE, or use floe.native_query");
      refusal.initCause(e);
      throw refusal;
    }
  }

  /** The query of an entity that has it in the driver's own SQL. */
  public Query analyse(Entity entity) {
    try {
      return analyse(
          CommandParser.query(((Entity.OwnQuery) entity.query().orElseThrow()).sql().get()));
    } catch (FloeException e) {
      throw e.after("In the query of the entity " + entity.name());
    }
  }

  public Query optimize(Query query) {
    return new Query(Optimizer.optimize(query.root(), pushdown), query.names());
  }

  public Query selectAll(List<String> table) {
    return analyse(SelectTree.of(List.of(SqlIdentifier.star(SqlParserPos.ZERO)), table));
  }

  /** All of a relation that is in no schema. */
  public Query selectAll(String name, Relation rows) {
    return selectAll(tables.define(name, rows));
  }

  /** Plans a SELECT of those expressions from a relation that is in no schema. */
  public Query select(List<SqlNode> expressions, Relation rows) {
    return analyse(SelectTree.of(expressions, tables.define("values", rows)));
  }

  /** A condition on one row of those columns, as a filter on a scan of them. */
  public Filter predicate(SqlNode condition, List<Column> columns) {
    RelNode root = select(List.of(condition), RowsRelation.of(columns, List.of())).root();
    RexNode test =
        root instanceof Project project
            ? project.getProjects().get(0)
            : RexInputRef.of(0, root.getRowType());
    RelNode rows = root instanceof Project ? root.getInput(0) : root;
    if (!(rows instanceof Scan)
        || RexUtil.SubQueryFinder.find(test) != null
        || RexOver.containsOver(test)
        || !SqlTypeUtil.isBoolean(test.getType())) {
      throw RowConditions.refusal();
    }
    return LogicalFilter.create(rows, RexUtil.removeNullabilityCast(types, test));
  }

  /** A condition on all of a relation's rows, as the first column of a query that gives one row. */
  public Query assertion(SqlNode condition, Relation rows) {
    // The count makes it a query of aggregates, in which no column may stand outside one.
    Query query =
        select(
            List.of(
                condition,
                SqlStdOperatorTable.COUNT.createCall(
                    SqlParserPos.ZERO, SqlIdentifier.star(SqlParserPos.ZERO))),
            rows);
    if (!SqlTypeUtil.isBoolean(query.root().getRowType().getFieldList().get(0).getType())) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "It is not a condition",
          "Write one such as count(*) >= 1000");
    }
    return optimize(query);
  }

  /**
   * Builds an INSERT of the input as it is, and applies a rule to it. Calcite's own would add casts
   * that round, cut or fail.
   */
  public RelNode insert(String target, RelNode input, RelOptRule rule) {
    Relation empty = RowsRelation.of(SqlTypes.columnsOf(input.getRowType()), List.of());
    RelOptTable table = requireNonNull(tables.reader().getTable(tables.define(target, empty)));
    return Optimizer.apply(
        LogicalTableModify.create(
            table, tables.reader(), input, TableModify.Operation.INSERT, null, null, false),
        rule);
  }

  /** Calcite quotes a literal that it cannot read, which may be a value that is to be masked. */
  private static FloeException invalid(String message) {
    return new FloeException(
        ErrorCode.INVALID_STATEMENT,
        message.replaceFirst("(?s)([Ll]iteral) .*", "$1"),
        FunctionSpellings.substituteFor(message)
            .orElse(
                message.contains("iteral ")
                    ? "Write it as DATE '2024-01-31', TIMESTAMP '2024-01-31 10:00:00' or INTERVAL '1' DAY, or as a number in range"
                    : "Correct the statement there"));
  }

  private RelRoot convert(SqlNode query) {
    CalciteCatalogReader reader = tables.reader();
    Cancellation cancellation = catalog.execution().cancellation();
    SqlValidator validator = new QueryValidator(reader, types, cancellation);
    SqlRexConvertletTable convertlets =
        call -> {
          cancellation.check();
          return Binding.convertlet(call).orElseGet(() -> RecursiveTypes.CONVERTLETS.get(call));
        };
    SqlToRelConverter.Config config =
        SqlToRelConverter.config()
            .withExpand(false)
            .withInSubQueryThreshold(Integer.MAX_VALUE)
            .withRelBuilderFactory(Optimizer.BUILDERS)
            .withRelBuilderConfigTransform(builder -> builder.withSimplify(false));
    return new SqlToRelConverter(null, validator, reader, cluster, convertlets, config)
        .convertQuery(validator.validate(query), false, true);
  }
}
