package io.floe.load.task;

import io.floe.clickhouse.publish.TaskModels;
import io.floe.load.plan.LoadPlan;
import io.floe.source.SourceRange;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that another process needs to stage one range of a load. It holds no secret that the file
 * does not.
 *
 * @param number from 0
 * @param range null if the load is one task
 */
public record Task(String config, Shared load, int number, @Nullable SourceRange range) {
  /**
   * What is the same for all of a load's tasks.
   *
   * @param options the session's and the statement's
   * @param table null unless a mirror has made the entity
   * @param digest of the plan that binding must give
   * @param start the least watermark to read, as text; null for all rows
   * @param replaced the partitions that an earlier read had rows for, or null
   * @param rejects their place in the ledger
   */
  public record Shared(
      String runId,
      Map<String, String> options,
      String entity,
      @Nullable MirrorTable table,
      LoadPlan.Purpose purpose,
      Set<String> wideDates,
      String digest,
      @Nullable String start,
      @Nullable Set<String> replaced,
      List<TaskModels> models,
      String rejects) {}

  /** The snapshot is the mirror's, by its name; null if it has none. */
  public record MirrorTable(String mirror, String name, @Nullable String snapshot) {}

  /** The {@code row_index} of its first row. */
  public long firstIndex() {
    return (long) number << 40;
  }

  /** Its fields may hold what the file does. */
  @Override
  public String toString() {
    return "task " + number + " of " + load.entity;
  }
}
