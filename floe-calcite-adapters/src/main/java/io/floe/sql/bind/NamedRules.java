package io.floe.sql.bind;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.floe.config.Schema;
import io.floe.error.FloeException;
import io.floe.gate.rule.AssertionRule;
import io.floe.gate.rule.CheckRule;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Rule;
import io.floe.load.plan.LoadPlan;
import io.floe.sql.local.check.AssertionQuery;
import io.floe.sql.local.check.CheckCompiler;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Relation;
import io.floe.type.Column;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Binds the rules to which an entity gives names: its references, checks and assertions. */
record NamedRules(InsertPlanner planner, TargetColumns columns, Contract contract) {
  /** The further rule is judged after the checks. */
  Contract bind(LoadPlan.Purpose purpose, Rule further) {
    Schema schema = contract.schema();
    boolean asserts = purpose == LoadPlan.Purpose.INSERT || purpose == LoadPlan.Purpose.RUN;
    return contract.with(
        Streams.concat(
                schema.references().stream()
                    .map(
                        reference ->
                            bound(
                                "reference " + reference.name(),
                                () ->
                                    new ReferenceBinding(planner, columns, contract, reference)
                                        .rule())),
                schema.checks().stream().map(this::check),
                Stream.of(further))
            .toList(),
        asserts ? schema.assertions().stream().map(this::assertion).toList() : List.of());
  }

  private Rule check(Schema.Check check) {
    return compiled(
        "check " + check.name(),
        () ->
            new CheckRule(
                check.name(),
                check.severity().orElse(contract.severity()),
                CheckCompiler.compile(
                    new QueryPlanner(planner.catalog(), false)
                        .predicate(
                            CommandParser.expression(check.expression()), contract.checked()))));
  }

  /** It is planned now to show its mistakes, and again for the rows of the load. */
  private Rule assertion(Schema.Check assertion) {
    String rule = "assertion " + assertion.name();
    Function<Relation, QueryPlan> planning =
        rows ->
            new QueryPlanner(planner.catalog(), planner.options().pushdown())
                .assertion(CommandParser.expression(assertion.expression()), rows)
                .plan();
    return compiled(
        rule,
        () -> {
          var unused = planning.apply(AssertionQuery.table(contract.checked()));
          return new AssertionRule(
              assertion.name(),
              assertion.severity().orElseThrow(),
              () ->
                  new AssertionQuery(
                      subject(rule), contract.checked(), planning, planner.catalog().execution()));
        });
  }

  private Rule compiled(String rule, Supplier<Rule> compiling) {
    try {
      return compiling.get();
    } catch (FloeException e) {
      throw e.after(
          "%s cannot be run over the columns that are fed or declared, which are %s"
              .formatted(
                  subject(rule),
                  String.join(", ", Lists.transform(contract.checked(), Column::name))));
    }
  }

  private Rule bound(String rule, Supplier<Rule> binding) {
    try {
      return binding.get();
    } catch (FloeException e) {
      throw e.after(subject(rule) + " cannot be checked");
    }
  }

  private String subject(String rule) {
    return "The " + rule + " of the entity " + columns.identity().name();
  }
}
