package io.floe.mirror;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.SourceDatabase;
import io.floe.testing.Sources;
import io.floe.testing.TestSize;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Random tables through random nights, some of whose runs are killed. The expected rows are worked
 * out here, and not by the driver.
 */
class NightsTest extends SyncTest {
  private static final long SEED = Long.getLong("floe.seed", 1);

  @ParameterizedTest
  @Sources({"pg", "maria", "mysql", "lite"})
  @Timeout(900)
  void afterEachGoodRunTheTargetEqualsTheSource(String source) throws Exception {
    Random random = new Random(SEED * 31 + source.hashCode());
    List<RandomTable> tables =
        IntStream.range(0, TestSize.of(3, 6))
            .mapToObj(number -> new RandomTable("t" + number, SourceDatabase.of(source), random))
            .toList();
    scene.source(source, tables.stream().map(RandomTable::create).collect(joining()));
    FaultProxy proxy = scene.proxy();
    Client floe =
        mirror(
            "connection: " + source,
            "connection: ch",
            tables.stream().map(RandomTable::keys).collect(joining(", ", "tables: { ", " }")));

    for (int night = 1; night <= TestSize.of(4, 30); night++) {
      scene.source(source, tables.stream().map(RandomTable::change).collect(joining()));
      if (night == 3 || (night > 4 && random.nextInt(3) == 0)) {
        killARun(proxy, random.nextInt(25 * tables.size()));
      }
      run(floe);
      for (RandomTable table : tables) {
        table.published();
        assertHolds(table, floe, "%s after night %s of seed %s".formatted(table.name, night, SEED));
      }
    }
    assertAgrees(floe);
    assertThat(scene.stagingTables()).isEmpty();
  }

  private void assertHolds(RandomTable table, Client floe, String when) throws Exception {
    Map<Boolean, List<String>> byOutstanding =
        scene.clickHouseRows(table.query()).stream()
            .collect(Collectors.partitioningBy(row -> table.outstanding().contains(keyOf(row))));
    assertThat(byOutstanding.get(false))
        .as(when)
        .containsExactlyInAnyOrderElementsOf(table.expected());
    assertThat(byOutstanding.get(true))
        .as(when)
        .map(NightsTest::keyOf)
        .doesNotHaveDuplicates()
        .containsAll(table.kept());
    assertThat(
            floe.rows(
                "SELECT JSON_VALUE(row_data, '$.id') FROM floe.outstanding WHERE entity = 'erp."
                    + table.name
                    + "'"))
        .as(when)
        .containsExactlyInAnyOrderElementsOf(table.outstanding());
  }

  /** At that request to ClickHouse, unless the run has fewer. */
  private void killARun(FaultProxy proxy, int at) throws Exception {
    CompletableFuture<Process> client = new CompletableFuture<>();
    proxy.follow(
        (index, request) -> {
          if (index == at) {
            client.join().destroyForcibly().waitFor();
          }
          return Fault.NONE;
        });
    client.complete(ClientProcess.start(scene, "CALL floe.run()"));
    assertThat(client.join().waitFor()).isIn(0, 137);
    Files.deleteIfExists(PostgresServer.odbcLog(client.join().pid()));
    proxy.awaitQuiet();
    proxy.follow((index, request) -> Fault.NONE);
  }

  private static String keyOf(String row) {
    return row.substring(0, row.indexOf('|'));
  }
}
