package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.parse.SelectTree;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.sql.relation.Scan;
import io.floe.sql.type.ExactCoercion;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Column;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.config.NullCollation;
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
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;

/** Validates one statement's query, and turns it into relational operators. */
public final class QueryPlanner {
  /** A longer IN list becomes a join, since generated code for it would pass the JVM's limit. */
  private static final int LONGEST_IN_LIST = 200;

  private static final SqlOperatorTable OPERATORS =
      SqlLibraryOperatorTableFactory.INSTANCE.getOperatorTable(
          SqlLibrary.STANDARD, SqlLibrary.POSTGRESQL);

  private static final SqlConformance CONFORMANCE =
      new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        // An alias would win over a column of the same name.
        @Override
        public boolean isGroupByAlias() {
          return false;
        }

        @Override
        public boolean isHavingAlias() {
          return false;
        }
      };

  private final SqlTypes types = new SqlTypes();
  private final Catalog catalog;
  private final TableResolver tables;
  private final RelOptCluster cluster;
  private final boolean pushdown;

  public QueryPlanner(Catalog catalog, boolean pushdown) {
    this.tables = new TableResolver(catalog, types);
    this.catalog = catalog;
    this.pushdown = pushdown;
    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    // Folding constants would cut timestamps to milliseconds.
    planner.setExecutor((builder, constants, reduced) -> reduced.addAll(constants));
    this.cluster = RelOptCluster.create(planner, new RexBuilder(types));
  }

  /** Runs a step that plans a statement, and turns any failure into a {@link FloeException}. */
  public static <T> T explained(Execution execution, Supplier<T> step) {
    try {
      return step.get();
    } catch (StackOverflowError e) {
      throw CommandParser.tooDeep();
    } catch (RuntimeException | Error e) {
      throw execution.explain(e);
    }
  }

  /** Validates a query, and gives its operators as they were written. */
  public Query analyse(SqlNode written) {
    SqlNode query =
        TableAliases.tellApart(
            requireNonNull(
                requireNonNull(written.accept(new SyntaxRewrites()))
                    .accept(new NativeQueries(catalog, tables))));
    tables.registerTablesOf(query);
    try {
      RelRoot root = convert(query);
      return new Query(root.project(), root.validatedRowType.getFieldNames());
    } catch (CalciteException e) {
      throw FloeException.within(e)
          .orElseGet(
              () ->
                  new FloeException(
                      ErrorCode.INVALID_STATEMENT,
                      String.valueOf(e.getMessage()),
                      "Correct the statement there"));
    } catch (AssertionError | UnsupportedOperationException e) {
      FloeException refusal =
          FloeException.unsupported(
              "This form of query",
              "Give both SELECTs of a recursive query the same types, move an aggregate's FILTER into a CASE, or use floe.native_query");
      refusal.initCause(e);
      throw refusal;
    }
  }

  public Query optimize(Query query) {
    return new Query(Optimizer.optimize(query.root(), pushdown), query.names());
  }

  public Query selectAll(List<String> table) {
    return analyse(SelectTree.of(List.of(SqlIdentifier.star(SqlParserPos.ZERO)), table));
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
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "It is not a condition on one row",
          "Write one such as amount > 0, with no aggregate, window or subquery");
    }
    return LogicalFilter.create(rows, RexUtil.removeNullabilityCast(types, test));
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

  private RelRoot convert(SqlNode query) {
    CalciteCatalogReader reader = tables.reader();
    SqlValidator validator =
        SqlValidatorUtil.newValidator(
            OPERATORS,
            reader,
            types,
            SqlValidator.Config.DEFAULT
                .withConformance(CONFORMANCE)
                .withIdentifierExpansion(true)
                .withDefaultNullCollation(NullCollation.LAST)
                .withTypeCoercionFactory((factory, owner) -> new ExactCoercion(types, owner)));
    SqlToRelConverter.Config config =
        SqlToRelConverter.config()
            .withExpand(false)
            .withInSubQueryThreshold(LONGEST_IN_LIST)
            .withRelBuilderFactory(Optimizer.BUILDERS)
            .withRelBuilderConfigTransform(builder -> builder.withSimplify(false));
    return new SqlToRelConverter(
            null, validator, reader, cluster, RecursiveTypes.CONVERTLETS, config)
        .convertQuery(validator.validate(query), false, true);
  }
}
