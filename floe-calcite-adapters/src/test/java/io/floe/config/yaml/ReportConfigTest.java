package io.floe.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.floe.config.FloeConfig;
import io.floe.config.FloeUrl;
import io.floe.config.report.LineageConfig;
import io.floe.config.report.ReportConfig;
import io.floe.source.vendor.Vendors;
import io.floe.sql.pushdown.CalciteDialect;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The blocks report and lineage. */
class ReportConfigTest {
  private static final String LINEAGE =
      "lineage: { url: 'http://marquez:5000', namespace: warehouse }";

  @TempDir Path folder;

  private FloeConfig read(String block, Map<String, String> environment) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("nightly.v2.yml"),
            "version: '0.2'\nconnections: { ch: { clickhouse: { url: 'http://ch' } }, erp: { odbc: { connection_string: DSN=erp } } }\n"
                + block);
    return ConfigReader.of(FloeUrl.parse("jdbc:floe:" + file, new Properties()), environment)
        .read(Vendors.all(CalciteDialect::of), warning -> {});
  }

  @Test
  void aLedgerInClickHouseHasNoFolderByDefault() throws IOException {
    assertThat(read("report: { clickhouse: { connection: CH } }", Map.of()).report())
        .isEqualTo(
            new ReportConfig(
                Optional.empty(),
                Optional.of(new ReportConfig.InClickHouse("ch", "floe", Duration.ofSeconds(60))),
                Optional.empty()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      report: { lease: 5s }                                        | needs report.clickhouse
      report: { clickhouse: { connection: ch }, lease: 100ms }     | less than a second
      report: { clickhouse: { connection: erp } }                  | unknown ClickHouse connection
      report: { retention: 90d }                                   | P90D
      report: { retention: P0D }                                   | above zero
      lineage: { url: marquez, namespace: a }                      | not an HTTP URL
      lineage: { url: "http://me:pw@marquez", namespace: a }       | api_key
      lineage: { url: "http://marquez" }                           | namespace is missing
      """)
  void refusesAMistakeWithItsRemedy(String block, String message) {
    assertThatThrownBy(() -> read(block, Map.of()))
        .hasMessageContaining("FLOE-1003")
        .hasMessageContaining(message)
        .hasMessageNotContaining("me:pw");
  }

  @Test
  void lineageTakesItsKeyFromTheEnvironmentAsASecret() throws IOException {
    FloeConfig config = read(LINEAGE, Map.of("OPENLINEAGE_API_KEY", "needle\n"));

    assertThat(config.lineage().orElseThrow().get())
        .isEqualTo(
            new LineageConfig(
                URI.create("http://marquez:5000/api/v1/lineage"),
                "warehouse",
                Optional.of("needle"),
                Duration.ofSeconds(5),
                3,
                "nightly.v2",
                Optional.empty(),
                Optional.empty()))
        .asString()
        .doesNotContain("needle");
    assertThat(config.redactor().redact("a needle")).isEqualTo("a ***");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      OPENLINEAGE_PARENT_ID=prod/dag.load/0123,AIRFLOW_CTX_DAG_RUN_ID=x               | prod    | dag.load | 0123
      AIRFLOW_CTX_DAG_RUN_ID=night,AIRFLOW_CTX_DAG_ID=dag,AIRFLOW_CTX_TASK_ID=load    | airflow | dag.load | night
      DAGSTER_RUN_ID=0123,DAGSTER_JOB_NAME=erp,OPENLINEAGE_NAMESPACE=prod             | prod    | erp      | 0123
      """)
  void lineageFindsTheSchedulersTask(String environment, String namespace, String job, String run)
      throws IOException {
    assertThat(
            read(LINEAGE, Splitter.on(',').withKeyValueSeparator('=').split(environment))
                .lineage()
                .orElseThrow()
                .get()
                .parent())
        .contains(new LineageConfig.Parent(namespace, job, run));
  }
}
