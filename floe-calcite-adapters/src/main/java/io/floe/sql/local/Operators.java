package io.floe.sql.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.error.FloeException;
import io.floe.sql.local.expression.ExactExpressions;
import io.floe.sql.local.expression.LocalCalls;
import io.floe.sql.relation.KeyedJoin;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.RecursiveReference;
import io.floe.sql.relation.Scan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableLimitSort;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.adapter.enumerable.EnumerableSort;
import org.apache.calcite.adapter.enumerable.EnumerableValues;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Turns logical operators into Calcite's executable ones, from the leaves up. */
public final class Operators {
  /** Up to this many rows, a sort with a limit keeps only those. */
  private static final long MOST_TOP_ROWS = 50_000;

  private static final int MOST_GENERATED_ROWS = 20;
  private static final int MOST_GENERATED_BRANCHES = 16;

  private final ExactExpressions exact;
  private final LocalCalls calls;
  private final Execution execution;
  private final Cleanup scans;
  private final Map<List<String>, Recursion> recursions = new HashMap<>();

  /** Every scan that the operators open is given to the last argument. */
  Operators(RexBuilder builder, Execution execution, Cleanup scans) {

    this.exact = new ExactExpressions(builder);
    this.calls = new LocalCalls(builder);
    this.execution = execution;
    this.scans = scans;
  }

  /**
   * A projection under an optional filter, of expressions that {@link ExactExpressions} has
   * rewritten.
   */
  public static RelNode calc(
      RelNode input, List<? extends RexNode> outputs, @Nullable RexNode condition) {
    List<RexNode> all = Stream.concat(outputs.stream(), Stream.ofNullable(condition)).toList();
    // Only generated code sees the outer row of a subquery.
    return RowExpressions.termsOf(all) <= RowExpressions.MOST_TERMS
            || all.stream().anyMatch(RexUtil::containsCorrelation)
        ? generatedCalc(input, outputs, condition)
        : largeCalc(input, List.copyOf(outputs), condition);
  }

  /** Columns that are only passed on are copied, with no code of their own. */
  private static RelNode largeCalc(
      RelNode input, List<RexNode> outputs, @Nullable RexNode condition) {
    RowExpressions expressions = new RowExpressions(input.getCluster(), input.getRowType());
    Supplier<@Nullable Object[]> tests = expressions.compile(Stream.ofNullable(condition).toList());
    Supplier<@Nullable Object[]> computed =
        expressions.compile(
            outputs.stream().filter(output -> !(output instanceof RexInputRef)).toList());
    return new JavaOperator(
        input,
        RexUtil.createStructType(input.getCluster().getTypeFactory(), outputs),
        rows ->
            Iterators.transform(
                Iterators.filter(
                    rows,
                    row -> {
                      expressions.setRow(row);
                      return Arrays.stream(tests.get()).allMatch(Boolean.TRUE::equals);
                    }),
                row -> {
                  expressions.setRow(row);
                  Iterator<@Nullable Object> values = Arrays.asList(computed.get()).iterator();
                  return outputs.stream()
                      .map(
                          output ->
                              output instanceof RexInputRef passed
                                  ? row[passed.getIndex()]
                                  : values.next())
                      .toArray();
                }));
  }

  static RelNode generatedCalc(
      RelNode input, List<? extends RexNode> outputs, @Nullable RexNode condition) {
    return EnumerableCalc.create(
        input,
        RexProgram.create(
            input.getRowType(),
            outputs,
            condition,
            (List<String>) null,
            input.getCluster().getRexBuilder()));
  }

  RelNode convert(RelNode rel) {
    if (rel instanceof RepeatUnion union) {
      return recursive(union);
    }
    Optional<QueryPlan> batches =
        rel instanceof Scan scan
            ? Optional.of(scan.relation())
            : mendsValues(rel) ? LocalPlans.byBatches(rel, false) : Optional.empty();
    if (batches.isPresent()) {
      return new LocalScan(
          rel.getCluster(),
          calls.carried(rel.getRowType()),
          scans.own(new RepeatableScan(batches.get(), rel.getRowType(), execution))::rows);
    }
    List<RelNode> branches = branchesOf(rel).toList();
    if (branches.size() > MOST_GENERATED_BRANCHES && RelOptUtil.getVariablesUsed(rel).isEmpty()) {
      return oneAfterAnother(branches, rel);
    }
    List<RelNode> inputs =
        rel instanceof KeyedJoin join
            ? sidesOf(join)
            : rel.getInputs().stream().map(this::convert).toList();
    if (rel instanceof RecursiveReference round) {
      return requireNonNull(recursions.get(round.name())).previousRound(round.getRowType());
    }
    if (rel instanceof Values values) {
      return values(values);
    }
    if (rel instanceof Project project) {
      return project.containsOver()
          ? new WindowProjection(exact, calls, execution).convert(project, inputs.get(0))
          : calc(inputs.get(0), exact.apply(project.getProjects()), null);
    }
    if (rel instanceof Filter filter) {
      return calc(inputs.get(0), columnsOf(inputs.get(0)), filter.getCondition().accept(exact));
    }
    if (rel instanceof Sort sort) {
      return sort(sort, inputs.get(0));
    }
    if (rel instanceof Aggregate aggregate) {
      return aggregate(aggregate, inputs.get(0));
    }
    if (rel instanceof Join join) {
      return new Joins(exact, calls, execution).convert(join, inputs.get(0), inputs.get(1));
    }
    if (rel instanceof LogicalCorrelate) {
      return by(EnumerableRules.ENUMERABLE_CORRELATE_RULE, rel.copy(rel.getTraitSet(), inputs));
    }
    if (rel instanceof SetOp set) {
      return setOperation(set, inputs);
    }
    throw FloeException.unsupported(
        "The operator " + rel.getRelTypeName().replace("Logical", ""),
        "Compute it with floe.native_query");
  }

  private List<RelNode> sidesOf(KeyedJoin join) {
    JoinSides sides =
        new JoinSides(
            join,
            side -> {
              RelNode converted = convert(side);
              return converted instanceof LocalScan scan
                  ? scan.opener()
                  : new CompiledProgram(converted)::run;
            },
            execution);
    return IntStream.range(0, 2)
        .<RelNode>mapToObj(
            side ->
                new LocalScan(
                    join.getCluster(),
                    calls.carried(join.getInput(side).getRowType()),
                    () -> sides.rows(side)))
        .toList();
  }

  /** Whether it reads a column's own text. Only a batch still has that of every bad value. */
  private static boolean mendsValues(RelNode rel) {
    List<RexNode> expressions =
        rel instanceof Project project
            ? project.getProjects()
            : rel instanceof Filter filter ? List.of(filter.getCondition()) : List.of();
    return expressions.stream().anyMatch(InvalidRows::readsOwnText)
        && RelOptUtil.getVariablesUsed(rel).isEmpty()
        && LocalPlans.fitsBatches(rel);
  }

  /** Those of nested UNION ALLs, or else the operator itself. */
  private static Stream<RelNode> branchesOf(RelNode rel) {
    return rel instanceof Union union && union.all
        ? union.getInputs().stream().flatMap(Operators::branchesOf)
        : Stream.of(rel);
  }

  /** Each branch is a program of its own, since one for them all would be too deep to compile. */
  private RelNode oneAfterAnother(List<RelNode> branches, RelNode union) {
    List<CompiledProgram> programs =
        branches.stream()
            .map(
                branch -> {
                  execution.cancellation().check();
                  return new CompiledProgram(convert(branch));
                })
            .toList();
    return new LocalScan(
        union.getCluster(),
        calls.carried(union.getRowType()),
        () -> Iterators.concat(Iterators.transform(programs.iterator(), CompiledProgram::run)));
  }

  private RelNode recursive(RepeatUnion union) {
    Recursion recursion = new Recursion(union, calls, execution);
    RelNode first = convert(union.getSeedRel().getInput(0));
    recursions.put(union.getTransientTable().getQualifiedName(), recursion);
    return recursion.convert(first, convert(union.getIterativeRel().getInput(0)));
  }

  private RelNode values(Values values) {
    if (values.getTuples().size() <= MOST_GENERATED_ROWS) {
      return generated(values);
    }
    RelDataType row = calls.carried(values.getRowType());
    JavaTypeFactory types = (JavaTypeFactory) values.getCluster().getTypeFactory();
    // As generated code, a few thousand would pass the JVM's limit on a method.
    List<@Nullable Object[]> tuples =
        values.getTuples().stream()
            .map(
                tuple ->
                    Streams.zip(
                            tuple.stream(),
                            row.getFieldList().stream(),
                            (literal, field) ->
                                (Object)
                                    ((RexLiteral) literal.accept(exact))
                                        .getValueAs(
                                            (Class<?>)
                                                Primitive.box(types.getJavaClass(field.getType()))))
                        .toArray())
            .toList();
    return new LocalScan(values.getCluster(), row, tuples::iterator);
  }

  private RelNode generated(Values values) {
    ImmutableList<ImmutableList<RexLiteral>> tuples =
        values.getTuples().stream()
            .map(
                tuple ->
                    tuple.stream()
                        .map(literal -> (RexLiteral) literal.accept(exact))
                        .collect(ImmutableList.toImmutableList()))
            .collect(ImmutableList.toImmutableList());
    return EnumerableValues.create(values.getCluster(), calls.carried(values.getRowType()), tuples);
  }

  private RelNode setOperation(SetOp set, List<RelNode> inputs) {
    boolean streams = set.kind == SqlKind.UNION && set.all;
    // Calcite takes every input's rows to have the first one's form, which MemoryMeter ensures.
    List<RelNode> alike =
        inputs.stream()
            .map(
                input ->
                    streams
                        ? new MemoryMeter(input, Optional.of(ImmutableBitSet.of()), execution)
                        : held(
                            calc(input, Lists.transform(columnsOf(input), calls::canonical), null)))
            .toList();
    return by(
        switch (set.kind) {
          case UNION -> EnumerableRules.ENUMERABLE_UNION_RULE;
          case INTERSECT -> EnumerableRules.ENUMERABLE_INTERSECT_RULE;
          default -> EnumerableRules.ENUMERABLE_MINUS_RULE;
        },
        set.copy(set.getTraitSet(), alike, set.all));
  }

  private RelNode sort(Sort sort, RelNode input) {
    if (sort.getCollation().getFieldCollations().isEmpty()) {
      return limit(input, sort);
    }
    RexNode fetch = sort.fetch;
    List<RexNode> columns = columnsOf(input);
    RelCollation keys = calls.sortable(sort.getCollation(), columns);
    RelNode keyed = calc(input, columns, null);
    boolean few =
        fetch != null
            && Stream.of(sort.offset, fetch)
                .filter(Objects::nonNull)
                .allMatch(rows -> RexLiteral.numberValue(rows).doubleValue() <= MOST_TOP_ROWS);
    RelNode sorted =
        few
            ? EnumerableLimitSort.create(keyed, keys, sort.offset, fetch)
            : limit(EnumerableSort.create(held(keyed), keys, null, null), sort);
    return calc(sorted, columnsOf(sorted).subList(0, input.getRowType().getFieldCount()), null);
  }

  /** Calcite's own counts in an int. */
  private static RelNode limit(RelNode input, Sort sort) {
    long skipped =
        sort.offset == null ? 0 : (long) RexLiteral.numberValue(sort.offset).doubleValue();
    long most =
        sort.fetch == null
            ? Long.MAX_VALUE
            : (long) RexLiteral.numberValue(sort.fetch).doubleValue();
    return new JavaOperator(
        input,
        input.getRowType(),
        rows ->
            new AbstractIterator<>() {
              private long read;

              @Override
              protected @Nullable Object @Nullable [] computeNext() {
                while (read - skipped < most && rows.hasNext()) {
                  @Nullable Object[] row = rows.next();
                  if (++read > skipped) {
                    return row;
                  }
                }
                return endOfData();
              }
            });
  }

  private RelNode aggregate(Aggregate aggregate, RelNode input) {
    List<RexNode> columns = columnsOf(input);
    Aggregates aggregates = new Aggregates(calls);
    aggregate.getGroupSet().forEach(key -> columns.set(key, calls.canonical(columns.get(key))));
    // These keep every row, and not one for each group.
    boolean collects = aggregate.getAggCallList().stream().anyMatch(Aggregates::collects);
    List<AggregateCall> rewritten =
        aggregate.getAggCallList().stream().map(call -> aggregates.rewrite(call, columns)).toList();
    RelNode grouped =
        by(
            EnumerableRules.ENUMERABLE_AGGREGATE_RULE,
            LogicalAggregate.create(
                new MemoryMeter(
                    calc(input, columns, null),
                    collects ? Optional.empty() : Optional.of(aggregate.getGroupSet()),
                    execution),
                List.of(),
                aggregate.getGroupSet(),
                aggregate.getGroupSets(),
                rewritten));
    List<RexNode> outputs = columnsOf(grouped);
    for (int call = 0; call < rewritten.size(); call++) {
      int output = aggregate.getGroupCount() + call;
      outputs.set(
          output, aggregates.result(aggregate.getAggCallList().get(call), outputs.get(output)));
    }
    return calc(grouped, outputs, null);
  }

  private RelNode held(RelNode input) {
    return MemoryMeter.ofAllRows(input, execution);
  }

  static List<RexNode> columnsOf(RelNode rel) {
    return new ArrayList<>(rel.getCluster().getRexBuilder().identityProjects(rel.getRowType()));
  }

  private static RelNode by(RelOptRule rule, RelNode rel) {
    RelNode converted = ((ConverterRule) rule).convert(rel);
    if (converted == null) {
      throw FloeException.unsupported(
          "This form of " + rel.getRelTypeName().replace("Logical", ""),
          "Compute it with floe.native_query");
    }
    return converted;
  }
}
