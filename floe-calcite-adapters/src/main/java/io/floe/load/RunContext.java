package io.floe.load;

import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.clickhouse.publish.UsedTokens;
import io.floe.config.FloeConfig;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.Ledger;
import java.sql.SQLWarning;
import java.util.function.Consumer;

/**
 * What a run needs of the statement that started it.
 *
 * @param options the session's, under the statement's own
 * @param cancellation the user's; a failure stops only the execution of its own load
 */
public record RunContext(
    FloeConfig config,
    Ledger ledger,
    UsedTokens tokens,
    Options options,
    Cancellation cancellation,
    Consumer<SQLWarning> warnings) {
  /** Its failure cancels neither the statement nor a sibling. */
  public Execution newExecution() {
    return new Execution(
        cancellation.child(), options.memoryLimit(), options.batchRows(), warnings);
  }

  RunContext warning(Consumer<SQLWarning> receiver) {
    return new RunContext(config, ledger, tokens, options, cancellation, receiver);
  }

  /** For a step that comes too late to change an outcome. Returns whether it succeeded. */
  public boolean warnIfFails(Runnable step, String consequence) {
    try {
      step.run();
      return true;
    } catch (FloeException e) {
      warnings.accept(ErrorCode.CLEANUP_FAILED.warning(consequence + " " + e.problem()));
      return false;
    }
  }
}
