package io.floe.cli.output;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A snapshot of a run's progress.
 *
 * @param entities those that have started, oldest first
 */
public record Progress(Instant at, List<EntityRun> entities, boolean cancelling) {
  enum Stage {
    /** Opening the databases, and planning. */
    CONNECTING,
    /** For the table's turn, or for the source's first rows. */
    WAITING,
    LOADING,
    PUBLISHING,
    CANCELLING;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The one that has been running longest. Absent while the next is being planned. */
  private Optional<EntityRun> entity() {
    return entities.stream().filter(EntityRun::isRunning).findFirst();
  }

  long running() {
    return entities.stream().filter(EntityRun::isRunning).count();
  }

  long ended() {
    return entities.size() - running();
  }

  Stage stage() {
    // The driver records its intent to publish as an unknown state, and then heeds no cancel.
    if (entity().filter(running -> running.targetState().equals("unknown")).isPresent()) {
      return Stage.PUBLISHING;
    }
    if (cancelling) {
      return Stage.CANCELLING;
    }
    return entity().isEmpty()
        ? Stage.CONNECTING
        : counts().rows() == 0 ? Stage.WAITING : Stage.LOADING;
  }

  Optional<String> name() {
    return entity().map(EntityRun::entity);
  }

  EntityRun.Counts counts() {
    return entity().map(EntityRun::counts).orElse(EntityRun.Counts.NONE);
  }

  /** The mean since the entity started. */
  long rowsPerSecond() {
    return counts().rows() * 1000 / Math.max(1, elapsed().toMillis());
  }

  String text() {
    if (entities.size() < 2) {
      return textOfEntity();
    }
    EntityRun.Counts all =
        entities.stream()
            .map(EntityRun::counts)
            .reduce(EntityRun.Counts.NONE, EntityRun.Counts::plus);
    long failed = entities.stream().filter(one -> one.error().isPresent()).count();
    return "%s done%s, %s running, %s, %s rejected; %s"
        .formatted(
            NumberFormats.count(ended()),
            failed == 0 ? "" : " (" + failed + " failed)",
            running(),
            NumberFormats.count(all.rows(), "row", "rows"),
            NumberFormats.count(all.rejected()),
            textOfEntity());
  }

  private String textOfEntity() {
    return name()
        .map(
            name ->
                "%s: %s, %s, %s rows/s, %s rejected, %s"
                    .formatted(
                        name,
                        stage(),
                        NumberFormats.count(counts().rows(), "row", "rows"),
                        NumberFormats.count(rowsPerSecond()),
                        NumberFormats.count(counts().rejected()),
                        NumberFormats.time(elapsed())))
        .orElse(stage().toString());
  }

  private Duration elapsed() {
    return entity().map(running -> Duration.between(running.startedAt(), at)).orElse(Duration.ZERO);
  }
}
