package io.floe.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.floe.config.FloeConfig;
import io.floe.config.report.LineageConfig;
import io.floe.ledger.BuildVersion;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.load.plan.LoadPlan;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineage.RunEvent.EventType;
import io.openlineage.client.utils.UUIDUtils;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Makes the events of one run. The run is a job, and so is each load, with the run as its parent.
 */
final class RunEvents {
  private final LineageConfig config;
  private final OpenLineage model;
  private final LoadDatasets datasets;
  private final UUID runId = UUIDUtils.generateNewUUID();

  RunEvents(LineageConfig config, FloeConfig file) {
    this.config = config;
    this.model =
        new OpenLineage(
            config
                .producer()
                .orElseGet(() -> URI.create("urn:floe-jdbc:" + BuildVersion.version())));
    this.datasets = new LoadDatasets(model, new DatasetNames(file));
  }

  RunEvent runStarted(RunRecord first) {
    return ofRun(EventType.START, first.startedAt(), first).build();
  }

  RunEvent runEnded(List<RunRecord> loads) {
    return ofRun(
            loads.stream().anyMatch(load -> load.progress().status().isFailure())
                ? EventType.FAIL
                : EventType.COMPLETE,
            RunRecord.now(),
            loads.get(0))
        .build();
  }

  RunEvent loadStarted(UUID id, RunRecord load) {
    return ofLoad(EventType.START, load.startedAt(), id, load).build();
  }

  /** One that was skipped has touched no dataset. */
  RunEvent loadEnded(UUID id, RunRecord load, Optional<LoadPlan> plan) {
    RunStatus status = load.progress().status();
    OpenLineage.RunEventBuilder event =
        ofLoad(
            status.isFailure() ? EventType.FAIL : EventType.COMPLETE,
            requireNonNull(load.progress().finishedAt()),
            id,
            load);
    plan.filter(any -> status != RunStatus.SKIPPED)
        .ifPresent(
            known -> event.inputs(datasets.inputs(known)).outputs(datasets.outputs(known, load)));
    return event.build();
  }

  private OpenLineage.RunEventBuilder ofRun(EventType type, Instant at, RunRecord any) {
    OpenLineage.RunFacetsBuilder facets =
        model.newRunFacetsBuilder().put("floeRun", facet(Map.of("runId", any.runId())));
    config
        .parent()
        .ifPresent(task -> facets.parent(parent(task.namespace(), task.job(), idOf(task))));
    return event(type, at, runId, config.jobName(), facets);
  }

  private OpenLineage.RunEventBuilder ofLoad(EventType type, Instant at, UUID id, RunRecord load) {
    RunRecord.Progress progress = load.progress();
    OpenLineage.RunFacetsBuilder facets =
        model
            .newRunFacetsBuilder()
            .parent(parent(config.namespace(), config.jobName(), runId))
            .put(
                "floeRun",
                facet(
                    Map.of(
                        "runId",
                        load.runId(),
                        "status",
                        progress.status().toString(),
                        "targetState",
                        progress.targetState().toString())));
    String error = progress.error();
    if (error != null) {
      // Only its code, since a database's own message may quote a value.
      facets.errorMessage(
          model.newErrorMessageRunFacet(
              error.substring(0, error.indexOf(':')) + ": see floe.runs", "SQL", null));
    }
    return event(type, at, id, config.namespace() + "." + load.entity(), facets);
  }

  private OpenLineage.RunEventBuilder event(
      EventType type, Instant at, UUID id, String job, OpenLineage.RunFacetsBuilder facets) {
    return model
        .newRunEventBuilder()
        .eventType(type)
        .eventTime(at.atZone(ZoneOffset.UTC))
        .run(model.newRun(id, facets.build()))
        .job(model.newJobBuilder().namespace(config.namespace()).name(job).build())
        .inputs(List.of())
        .outputs(List.of());
  }

  private OpenLineage.ParentRunFacet parent(String namespace, String job, UUID run) {
    return model
        .newParentRunFacetBuilder()
        .run(model.newParentRunFacetRunBuilder().runId(run).build())
        .job(model.newParentRunFacetJobBuilder().namespace(namespace).name(job).build())
        .build();
  }

  private OpenLineage.RunFacet facet(Map<String, Object> fields) {
    OpenLineage.RunFacet facet = model.newRunFacet();
    facet.getAdditionalProperties().putAll(fields);
    return facet;
  }

  /** The specification wants a UUID, which Airflow's run id is not. */
  private static UUID idOf(LineageConfig.Parent task) {
    return task.run().matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
        ? UUID.fromString(task.run())
        : UUID.nameUUIDFromBytes((task.job() + "/" + task.run()).getBytes(UTF_8));
  }
}
