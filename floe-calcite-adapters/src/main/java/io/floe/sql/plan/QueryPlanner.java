package io.floe.sql.plan;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Plan;
import io.floe.sql.local.LocalPlans;
import io.floe.sql.type.ExactCoercion;
import io.floe.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableModify;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;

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
  private final TableResolver tables;
  private final RelOptCluster cluster;
  private final boolean pushdown;

  public QueryPlanner(Catalog catalog, boolean pushdown) {
    this.tables = new TableResolver(catalog, types);
    this.pushdown = pushdown;
    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    // Folding constants would cut timestamps to milliseconds.
    planner.setExecutor((builder, constants, reduced) -> reduced.addAll(constants));
    this.cluster = RelOptCluster.create(planner, new RexBuilder(types));
  }

  /** A query's operators, and its column names as the user wrote them. */
  public record Query(RelNode root, List<String> names) {
    public Plan plan() {
      return LocalPlans.of(root);
    }
  }

  /** Zero is no limit on the rows. */
  public Query plan(SqlNode query, long mostRows) {
    tables.registerTablesOf(query);
    RelRoot root;
    try {
      root = convert(query);
    } catch (CalciteException e) {
      throw FloeException.within(e)
          .orElseGet(
              () ->
                  new FloeException(
                      ErrorCode.INVALID_STATEMENT,
                      String.valueOf(e.getMessage()),
                      "Correct the statement there"));
    }
    RelNode rel = root.project();
    if (mostRows > 0) {
      rel =
          LogicalSort.create(
              rel,
              RelCollations.EMPTY,
              null,
              cluster.getRexBuilder().makeExactLiteral(BigDecimal.valueOf(mostRows)));
    }
    return new Query(Optimizer.optimize(rel, pushdown), root.validatedRowType.getFieldNames());
  }

  /** An INSERT of the input as it is. Calcite's own would add casts that round, cut or fail. */
  TableModify insert(List<String> target, RelNode input) {
    return LogicalTableModify.create(
        tables.register(target),
        tables.reader(),
        input,
        TableModify.Operation.INSERT,
        null,
        null,
        false);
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
            null, validator, reader, cluster, StandardConvertletTable.INSTANCE, config)
        .convertQuery(validator.validate(query), false, true);
  }
}
