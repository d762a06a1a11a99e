package io.floe.cli.output;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a run ended.
 *
 * @param failure what the call threw, which outranks rejected rows in the exit code
 * @param failsOnRejects whether a rejected row has an exit code of its own
 */
public record RunResult(
    List<EntityRun> entities,
    List<Violation> violations,
    Optional<Notice> failure,
    boolean failsOnRejects) {
  private static final List<String> WORST_FIRST =
      List.of("rejected", "success_with_warnings", "success", "skipped");

  public RunResult(List<EntityRun> entities, List<Violation> violations, Optional<Notice> failure) {
    this(entities, violations, failure, false);
  }

  public static RunResult unstarted(Notice failure) {
    return new RunResult(List.of(), List.of(), Optional.of(failure));
  }

  public RunResult withEntities(List<EntityRun> read) {
    return new RunResult(read, violations, failure, failsOnRejects);
  }

  public RunResult withViolations(List<Violation> read) {
    return new RunResult(entities, read, failure, failsOnRejects);
  }

  public RunResult failingOnRejects(boolean fails) {
    return new RunResult(entities, violations, failure, fails);
  }

  public int exitCode() {
    return failure
        .map(error -> error.isAbort() ? ExitCodes.ABORTED : ExitCodes.FAILED)
        .orElse(failsOnRejects && totals().rejected() > 0 ? ExitCodes.REJECTED : ExitCodes.OK);
  }

  /** The status of the worst entity, as in {@code run.summary.json}. */
  String status() {
    if (failure.isPresent()) {
      return failure.get().isAbort() ? "aborted" : "failed";
    }
    return entities.stream()
        .map(EntityRun::status)
        .min(Comparator.comparing(WORST_FIRST::indexOf))
        .orElse("success");
  }

  EntityRun.Counts totals() {
    return entities.stream()
        .map(EntityRun::counts)
        .reduce(EntityRun.Counts.NONE, EntityRun.Counts::plus);
  }

  /** Each entity's error, and the call's unless it only repeats one of those. */
  public List<Notice> errors() {
    List<Notice> own = entities.stream().flatMap(entity -> entity.error().stream()).toList();
    return Stream.concat(
            own.stream(),
            failure
                .filter(thrown -> own.stream().noneMatch(error -> error.code() == thrown.code()))
                .stream())
        .toList();
  }
}
