package io.floe.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.net.URI;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Holds an event to what OpenLineage's schema 2-0-2 and its facets' schemas require. Their types
 * come from the client's own model, which is generated from them but enforces no required field.
 */
final class PublishedSchema {
  private static final String UUID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  /** By a facet's name, the paths that it must have. */
  private static final Map<String, List<String>> REQUIRED =
      Map.of(
          "parent", List.of("/run/runId", "/job/namespace", "/job/name"),
          "errorMessage", List.of("/message", "/programmingLanguage"),
          "columnLineage", List.of("/fields"),
          "dataQualityMetrics", List.of("/columnMetrics"));

  private PublishedSchema() {}

  static void check(JsonNode event) {
    assertThat(event.get("schemaURL").asText())
        .isEqualTo("https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent");
    assertThat(URI.create(event.get("producer").asText()).isAbsolute()).isTrue();
    assertThat(OffsetDateTime.parse(event.get("eventTime").asText()))
        .isBefore(OffsetDateTime.now(ZoneOffset.UTC));
    assertThat(event.findValuesAsText("runId")).first().asString().matches(UUID);
    for (JsonNode named :
        Iterables.concat(List.of(event.get("job")), event.path("inputs"), event.path("outputs"))) {
      has(named, List.of("/namespace", "/name"));
    }
    event.findValues("facets").forEach(facets -> facets.forEachEntry(PublishedSchema::checkFacet));
    event
        .findValues("inputFields")
        .forEach(
            fields ->
                fields.forEach(
                    field ->
                        has(
                            field,
                            List.of("/namespace", "/name", "/field", "/transformations/0/type"))));
    assertThat(event.toString()).doesNotContain(":null");
  }

  private static void checkFacet(String name, JsonNode facet) {
    assertThat(List.of("_producer", "_schemaURL"))
        .allMatch(key -> URI.create(facet.get(key).asText()).isAbsolute());
    has(facet, REQUIRED.getOrDefault(name, List.of()));
    if (name.equals("parent")) {
      assertThat(facet.at("/run/runId").asText()).matches(UUID);
    }
  }

  private static void has(JsonNode node, List<String> paths) {
    assertThat(paths).as("%s", node).noneMatch(path -> node.at(path).isMissingNode());
  }
}
