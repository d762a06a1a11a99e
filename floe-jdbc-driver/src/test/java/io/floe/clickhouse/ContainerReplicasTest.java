package io.floe.clickhouse;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.ContainerReplicas;
import io.floe.testing.Sales;
import io.floe.testing.Scene;
import io.floe.testing.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Staged loads of real Replicated tables. bin/check-releases runs it for an image's tag. */
@Tag("images")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ContainerReplicasTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyWriteModeReachesBothReplicas(boolean balanced) throws Exception {
    try (Closer running = Closer.create()) {
      List<ClickHouseEndpoint> replicas =
          ContainerReplicas.start(System.getenv("FLOE_TEST_CLICKHOUSE_RELEASE"), running);
      try (Scene scene = new Scene(replicas.get(0), Servers.postgres())) {
        replicas.get(1).sql("CREATE DATABASE " + scene.name);
        String tables =
            (Sales.EVENTS
                    + ";\n"
                    + Sales.totals("totals", "PARTITION BY month", "events")
                    + Sales.totals("overall", "", "events"))
                .replaceAll(
                    "(\\w*MergeTree)", "Replicated$1('/tables/{database}/{table}', '{replica}')")
                .replace("$db", scene.name);
        for (ClickHouseEndpoint replica : replicas) {
          for (String statement : Splitter.on(";\n").omitEmptyStrings().split(tables)) {
            replica.sql(statement);
          }
        }
        if (balanced) {
          scene.proxy(Lists.transform(replicas, ClickHouseEndpoint::url));
        }

        ReplicatedLoads.run(
            scene,
            query -> {
              List<List<String>> rows = new ArrayList<>();
              for (ClickHouseEndpoint replica : replicas) {
                rows.add(
                    replica
                        .sql(query.replace("$db", scene.name))
                        .replace('\t', '|')
                        .lines()
                        .sorted()
                        .toList());
              }
              return rows;
            });
      }
    }
  }
}
