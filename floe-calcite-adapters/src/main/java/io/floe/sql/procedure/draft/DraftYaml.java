package io.floe.sql.procedure.draft;

import static java.util.stream.Collectors.joining;

import io.floe.config.option.DottedName;
import io.floe.config.option.Keywords;
import io.floe.config.yaml.YamlText;

/**
 * Writes a draft's entity as YAML. The layout is a template, since no YAML writer can add its
 * comments.
 */
record DraftYaml(Draft draft) {
  String write() {
    Draft.Target target = draft.target();
    return """
        entities:
          - name: %s
        %s    sink:
              write_mode: overwrite  # or append, merge_scd1, merge_scd2
              accepted:
                format: clickhouse
                clickhouse: { connection: %s, %stable: %s }
            policy: { severity: reject }  # bad rows go to floe.rejected; with abort, one stops the load
            schema:
              %s
              columns:
        %s"""
        .formatted(
            YamlText.of(target.table()),
            draft.query().map(this::source).orElseGet(this::noSource).indent(4),
            YamlText.of(target.connection()),
            target.isAtHome() ? "" : "database: " + YamlText.of(target.database()) + ", ",
            YamlText.of(target.table()),
            key(),
            draft.columns().stream().map(DraftYaml::column).collect(joining("\n")).indent(8));
  }

  private String source(Draft.Query query) {
    return """
        source:
          format: %1$s
          %1$s:
            connection: %2$s
            query: %3$s
        """
        .formatted(
            Keywords.of(query.format()),
            YamlText.of(draft.source().get(0)),
            YamlText.of(query.sql()));
  }

  private String noSource() {
    return "# An entity's query reads ODBC or JDBC. Load this one with INSERT ... SELECT * FROM "
        + DraftColumn.oneLine(DottedName.of(draft.source()));
  }

  private String key() {
    return draft.key().isEmpty() || !draft.keyIsUnique()
        ? "# The source has no primary key that it keeps unique. With primary_key, duplicates are rejected."
        : draft.key().stream().map(YamlText::of).collect(joining(", ", "primary_key: [", "]"));
  }

  private static String column(DraftColumn column) {
    return "- { name: %s, type: %s%s }%s"
        .formatted(
            YamlText.of(column.name()),
            Keywords.of(column.declared()),
            column.nullable() ? "" : ", nullable: false",
            column.note().isEmpty() ? "" : "  # " + column.note());
  }
}
