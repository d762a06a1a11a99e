package io.floe.sql.statement;

import com.google.common.collect.MoreCollectors;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.load.TaskAttempt;
import io.floe.load.task.Task;
import io.floe.load.task.TaskResult;
import io.floe.mirror.MirrorTables;
import io.floe.source.Snapshot;
import io.floe.source.Source;
import io.floe.sql.catalog.SourceNamespace;
import java.util.List;
import java.util.Optional;

/** Finds a task's entity, and makes one attempt at the task. */
public record TaskLoad(StatementContext context, Task task) {
  public TaskResult run() {
    Task.MirrorTable table = task.load().table();
    MirrorTables mirrored = table == null ? MirrorTables.NONE : describe(table);
    Entity entity =
        (table == null ? context.session().config().entities() : mirrored.entities())
            .stream()
                .filter(known -> known.name().equals(task.load().entity()))
                .collect(MoreCollectors.onlyElement());
    return new TaskAttempt(task, context.forRun())
        .run(entity, new Loads(context).binder(Optional.of(task.load().runId()), mirrored));
  }

  private MirrorTables describe(Task.MirrorTable table) {
    Mirror mirror =
        context.session().config().mirrors().stream()
            .filter(known -> known.name().equals(table.mirror()))
            .collect(MoreCollectors.onlyElement());
    return context.executing(
        execution -> {
          SourceNamespace connection =
              context.catalog(execution).connection(mirror.from().connection());
          Source source = connection.database().source();
          String snapshot = table.snapshot();
          return MirrorTables.describe(
              mirror,
              connection.listing(mirror),
              List.of(table.name()),
              snapshot == null
                  ? source
                  : new Snapshot(source, snapshot, context.options().retries() > 0),
              execution);
        });
  }
}
