package io.floe.lineage;

import static java.util.Objects.requireNonNull;

import io.floe.config.report.LineageConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.RunRecord;
import io.floe.load.RunContext;
import io.floe.load.RunListener;
import io.floe.load.plan.LoadPlan;
import io.openlineage.client.utils.UUIDUtils;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Sends a run's events, and those of each of its loads. A dry run sends none, since it moves no
 * data.
 */
public final class LineageListener implements RunListener {
  private final RunEvents events;
  private final EventSender sender;
  private final Map<String, UUID> loads = new HashMap<>();

  private LineageListener(RunContext context, LineageConfig config) {
    this.events = new RunEvents(config, context.config());
    this.sender = new EventSender(config, context.cancellation(), context.warnings());
  }

  public static RunListener of(RunContext context) {
    try {
      return context
          .config()
          .lineage()
          .filter(any -> !context.options().dryRun())
          .<RunListener>map(config -> new LineageListener(context, config.get()))
          .orElse(NONE);
    } catch (FloeException unset) {
      context
          .warnings()
          .accept(ErrorCode.LINEAGE_LOST.warning("No lineage is sent. " + unset.problem()));
      return NONE;
    }
  }

  @Override
  public synchronized void started(RunRecord load) {
    if (loads.isEmpty()) {
      sender.send(() -> events.runStarted(load));
    }
    if (!loads.containsKey(load.entity())) {
      UUID id = UUIDUtils.generateNewUUID();
      loads.put(load.entity(), id);
      sender.send(() -> events.loadStarted(id, load));
    }
  }

  @Override
  public synchronized void ended(RunRecord load, Optional<LoadPlan> plan) {
    UUID id = requireNonNull(loads.get(load.entity()));
    sender.send(() -> events.loadEnded(id, load, plan));
  }

  @Override
  public synchronized void runEnded(List<RunRecord> records) {
    try (sender) {
      if (!records.isEmpty()) {
        sender.send(() -> events.runEnded(records));
      }
    }
  }
}
