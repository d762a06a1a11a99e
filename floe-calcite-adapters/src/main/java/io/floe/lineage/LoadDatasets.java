package io.floe.lineage;

import com.google.common.collect.ImmutableMap;
import io.floe.config.Sink;
import io.floe.gate.cast.ColumnMapping;
import io.floe.ledger.RunRecord;
import io.floe.load.plan.LoadPlan;
import io.floe.load.plan.Provenance;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.utils.DatasetIdentifier;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes what a load has read and written, with Floe's facets. */
record LoadDatasets(OpenLineage model, DatasetNames names) {
  List<OpenLineage.InputDataset> inputs(LoadPlan plan) {
    return plan.provenance().inputs().stream()
        .map(names::of)
        .map(
            name ->
                model
                    .newInputDatasetBuilder()
                    .namespace(name.getNamespace())
                    .name(name.getName())
                    .build())
        .toList();
  }

  /** The target, and then the entity's {@code sink.rejected}. */
  List<OpenLineage.OutputDataset> outputs(LoadPlan plan, RunRecord load) {
    RunRecord.Counts counts = load.progress().counts();
    OpenLineage.DatasetFacet run = model.newDatasetFacet();
    run.getAdditionalProperties()
        .putAll(
            ImmutableMap.of(
                "entity",
                load.entity(),
                "rejectionRate",
                (double) counts.rejectedTotal() / Math.max(1, counts.rowsTotal()),
                "files",
                1,
                "rows",
                counts.rowsTotal(),
                "warnings",
                counts.warningsTotal(),
                "errors",
                counts.errorsTotal()));
    OpenLineage.OutputDataset accepted =
        output(
            names.of(plan.request()),
            quality(counts.acceptedTotal(), 0)
                .schema(schema(plan))
                .columnLineage(columnLineage(plan))
                .put("floeQualityRun", run));
    Optional<DatasetIdentifier> rejects =
        plan.rejectTable()
            .map(table -> names.of(table.strategy().request()))
            .or(
                () ->
                    plan.identity()
                        .entity()
                        .flatMap(entity -> entity.sink().rejected())
                        .map(
                            sink ->
                                new DatasetIdentifier(
                                    ((Sink.Csv) sink).folder().toString(), "file")));
    return Stream.concat(
            Stream.of(accepted),
            rejects.map(name -> output(name, quality(0, counts.rejectedTotal()))).stream())
        .toList();
  }

  private OpenLineage.OutputDataset output(
      DatasetIdentifier name, OpenLineage.DatasetFacetsBuilder facets) {
    return model
        .newOutputDatasetBuilder()
        .namespace(name.getNamespace())
        .name(name.getName())
        .facets(facets.build())
        .build();
  }

  private OpenLineage.DatasetFacetsBuilder quality(long valid, long invalid) {
    return model
        .newDatasetFacetsBuilder()
        .dataQualityMetrics(
            model
                .newDataQualityMetricsDatasetFacetBuilder()
                .rowCount(valid + invalid)
                .columnMetrics(model.newDataQualityMetricsDatasetFacetColumnMetrics())
                .put("validCount", valid)
                .put("invalidCount", invalid)
                .build());
  }

  /** Without an Enum's labels, which are values. */
  private OpenLineage.SchemaDatasetFacet schema(LoadPlan plan) {
    return model.newSchemaDatasetFacet(
        plan.request().target().columns().stream()
            .map(
                field ->
                    model
                        .newSchemaDatasetFacetFieldsBuilder()
                        .name(field.name())
                        .type(
                            field
                                .type()
                                .replaceAll(
                                    "(Enum\\d*)\\((?:'(?:[^'\\\\]++|\\\\.)*+'|[^')])*+\\)", "$1"))
                        .build())
            .toList());
  }

  private OpenLineage.ColumnLineageDatasetFacet columnLineage(LoadPlan plan) {
    OpenLineage.ColumnLineageDatasetFacetFieldsBuilder columns =
        model.newColumnLineageDatasetFacetFieldsBuilder();
    for (ColumnMapping mapping : plan.contract().mappings()) {
      List<Provenance.Field> fields =
          plan.provenance().columns().getOrDefault(mapping.name(), List.of());
      if (mapping.isWritten() && !fields.isEmpty()) {
        columns.put(
            mapping.name(),
            model
                .newColumnLineageDatasetFacetFieldsAdditionalBuilder()
                .inputFields(
                    fields.stream()
                        .map(field -> inputField(field, mapping.mask().isPresent()))
                        .toList())
                .build());
      }
    }
    return model.newColumnLineageDatasetFacetBuilder().fields(columns.build()).build();
  }

  private OpenLineage.InputField inputField(Provenance.Field field, boolean isMasked) {
    DatasetIdentifier dataset = names.of(field.dataset());
    return model.newInputField(
        dataset.getNamespace(),
        dataset.getName(),
        field.name(),
        List.of(
            model.newInputFieldTransformations(
                "DIRECT",
                field.isUnchanged() && !isMasked ? "IDENTITY" : "TRANSFORMATION",
                null,
                isMasked)));
  }
}
