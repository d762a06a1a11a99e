package io.floe.load;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Execution;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.publish.RowComparison;
import io.floe.config.Entity;
import io.floe.config.option.Severity;
import io.floe.error.FloeException;
import io.floe.gate.Gate;
import io.floe.gate.KeyColumns;
import io.floe.gate.RejectListener;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Rules;
import io.floe.gate.rule.Tally;
import io.floe.ledger.RunLog;
import io.floe.load.plan.Binder;
import io.floe.load.plan.LoadIdentity;
import io.floe.load.plan.LoadPlan;
import io.floe.load.probe.ProbedConstraints;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;

/**
 * Reads entities' sources through their gates, and has ClickHouse compare the rows with their
 * targets. It is no run, and changes no target.
 */
public final class Verification implements AutoCloseable {
  private final RunContext context;
  private final String id = "verify-" + UUID.randomUUID();
  private final RunLog staging;
  private final List<String> order = new ArrayList<>();
  private final Map<String, Result> results = new ConcurrentHashMap<>();
  private final Map<String, FloeException> failures = new ConcurrentSkipListMap<>();

  /** How one entity's target differs from its source. */
  public record Result(
      String entity, long sourceRows, long rejected, long missing, long extra, long different) {
    public boolean isOk() {
      return missing == 0 && extra == 0 && different == 0;
    }
  }

  public Verification(RunContext context) {
    this.context = context;
    this.staging = context.ledger().newRun(id, context.config().header());
  }

  /** That many at once. One that cannot be compared stops no other. */
  public void compare(List<Entity> entities, Binder binder, int atOnce) {
    entities.forEach(entity -> order.add(entity.name()));
    new SideBySide(context, atOnce)
        .run(
            entities,
            (entity, executions) -> {
              try (Execution execution = executions.get()) {
                try {
                  results.put(
                      entity.name(),
                      compare(
                          binder.bind(entity, LoadPlan.Purpose.VERIFY, Set.of(), execution),
                          execution));
                } catch (RuntimeException e) {
                  failures.put(
                      entity.name(),
                      LoadIdentity.of(entity, LoadPlan.Purpose.VERIFY, context.options())
                          .withoutValues(execution.explain(e)));
                }
              }
            });
  }

  /** For a mirror whose tables could not be listed. */
  public void fail(String name, FloeException failure) {
    failures.put(name, failure);
  }

  /** In the order in which they were asked for. Throws if one could not be compared. */
  public List<Result> results() {
    if (!failures.isEmpty()) {
      throw failures
          .values()
          .iterator()
          .next()
          .after("These entities could not be verified: " + String.join(", ", failures.keySet()));
    }
    return order.stream().map(entity -> requireNonNull(results.get(entity))).toList();
  }

  @Override
  public void close() {
    context.warnIfFails(() -> staging.end(List.of()), "The list of staging tables is still there.");
  }

  private Result compare(LoadPlan plan, Execution execution) {
    Contract contract = plan.contract();
    plan.change().checkCompatible(plan.identity().label());
    plan.strategy().catchUp(execution);
    execution.startLoad();
    RowComparison comparison =
        new RowComparison(
            plan.request(),
            new Publication.Context(
                id, false, execution, staging, context.tokens(), context.warnings()));
    try {
      Tally tally = new Tally();
      ProbedConstraints constraints = new ProbedConstraints(plan, comparison::send, execution);
      RejectListener rejects =
          RejectListener.NONE.and(
              (batch, rejected) -> {
                if (plan.hasKey() && !rejected.isEmpty()) {
                  KeyColumns.of(contract, batch).send(rejected, comparison::leaveOut);
                }
              });
      new StageTask(
              StageTask.guarded(plan, () -> plan.rows().all(execution)),
              UnaryOperator.identity(),
              () ->
                  new Gate(
                      contract,
                      Rules.ofComparison(contract),
                      TargetKeys.NONE,
                      constraints.ifAny(),
                      tally,
                      rejects,
                      execution.allocator()),
              () -> {},
              execution)
          .runInto(constraints::send);
      RowComparison.Differences found =
          comparison.compare(contract.severityOf(contract.schema().primaryKey()) != Severity.WARN);
      return new Result(
          plan.identity().name(),
          tally.rows(),
          tally.rejected() + found.repeated(),
          found.missing(),
          found.extra(),
          found.different());
    } finally {
      Publications.discard(context, staging, comparison::discard);
    }
  }
}
