package io.floe.lineage;

import com.fasterxml.jackson.databind.JsonNode;

final class PublishedSchema {
  static void check(JsonNode event) {}
}
