package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Sales;
import io.floe.testing.Scene;
import java.io.IOException;
import java.util.List;

/** A staged load in each write mode, of a replicated table with the views totals and overall. */
final class ReplicatedLoads {
  /** A query's rows on each replica. */
  interface Replicas {
    List<List<String>> rows(String query) throws IOException;
  }

  private ReplicatedLoads() {}

  static void run(Scene scene, Replicas replicas) throws Exception {
    scene.properties.put("floe.publish", "staged");
    Client floe = scene.connect();

    // The second is no repeat of the first.
    floe.update("INSERT INTO ch.events " + Sales.THREE_MONTHS);
    floe.update("INSERT INTO ch.events " + Sales.THREE_MONTHS);
    assertEachHas(replicas, "1|20", "2|100", "3|80");
    floe.update(
        "INSERT OVERWRITE ch.events VALUES (1, '2024-01-05', 1), (2, '2024-02-05', 2), (5, '2024-05-05', 5)");
    assertEachHas(replicas, "1|1", "2|2", "5|5");
    floe.update(
        "INSERT OVERWRITE ch.events VALUES (6, '2024-02-06', 6) SETTINGS floe.overwrite = 'partitions'");
    assertEachHas(replicas, "1|1", "2|6", "5|5");
    scene
        .connect(Sales.keyed("merge_scd1"))
        .update("INSERT INTO ch.events VALUES (1, '2024-05-01', 10)");
    assertEachHas(replicas, "2|6", "5|15");
    assertThat(scene.stagingTables()).isEmpty();
  }

  private static void assertEachHas(Replicas replicas, String... months) throws IOException {
    for (String query :
        List.of(
            "SELECT toMonth(day) AS m, sum(amount) FROM $db.events GROUP BY m",
            Sales.byMonth("totals"),
            Sales.byMonth("overall"))) {
      assertThat(replicas.rows(query)).as(query).containsOnly(List.of(months));
    }
  }
}
