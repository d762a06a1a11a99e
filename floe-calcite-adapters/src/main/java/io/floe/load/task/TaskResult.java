package io.floe.load.task;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.floe.clickhouse.publish.TaskShare;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.rule.Tally;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at a task has ended. It has either staged all its rows, or a failure.
 *
 * @param judged null if it failed before it could read
 */
public record TaskResult(
    int number, @Nullable Judged judged, @Nullable Staged staged, @Nullable Failure failure) {
  /**
   * What its gate has found.
   *
   * @param rejects as its log has handed them over
   * @param withoutKey how many of them have no key
   * @param tooNarrow the columns for whose dates it has stopped
   */
  public record Judged(
      Tally.Copy tally,
      String rejects,
      long withoutKey,
      Set<String> tooNarrow,
      List<Warning> warnings) {}

  /** Its rows, and what it has learnt besides. */
  public record Staged(TaskShare share, StageFindings findings) {}

  /** An {@link SQLWarning}. */
  public record Warning(String message, String state, int code) {
    public static Warning of(SQLWarning warning) {
      return new Warning(
          requireNonNull(warning.getMessage()), warning.getSQLState(), warning.getErrorCode());
    }

    public SQLWarning toSql() {
      return new SQLWarning(message, state, code);
    }
  }

  /** A {@link FloeException}, with the stack trace of its cause if it has one. */
  public record Failure(
      ErrorCode code, String problem, String remedy, DatabaseFault fault, @Nullable String cause) {
    public static Failure of(FloeException failure) {
      Throwable cause = failure.getCause();
      return new Failure(
          failure.code(),
          failure.problem(),
          failure.remedy(),
          failure.fault(),
          cause == null ? null : Throwables.getStackTraceAsString(cause));
    }

    public FloeException toException() {
      FloeException failure = new FloeException(code, problem, remedy, fault);
      failure.initCause(cause == null ? null : new IllegalStateException(cause));
      return failure;
    }
  }

  public static TaskResult unstarted(Task task, FloeException failure) {
    return new TaskResult(task.number(), null, null, Failure.of(failure));
  }
}
