package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.sandbox.proxy.ProxiedRequest;
import io.floe.testing.Client;
import io.floe.testing.Imitations;
import io.floe.testing.Sales;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The protocol for Replicated and Shared tables, run on plain ones that the proxy describes as
 * such.
 */
class ReplicatedProtocolTest extends SceneTest {
  private static final String STAGED = " SETTINGS floe.publish = 'staged'";

  private FaultProxy proxy;

  @BeforeEach
  void createSales() throws IOException {
    scene.clickHouse(Sales.EVENTS);
    proxy = scene.proxy();
    proxy.rewrite(Imitations::replicated);
  }

  private List<String> statements() {
    return proxy.requests().stream().map(ProxiedRequest::body).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachWriteModeChangesPartitionsWhereTheyStand(boolean inCloud) throws Exception {
    proxy.rewrite(inCloud ? Imitations::shared : Imitations::replicated);
    scene.clickHouseScript(
        Sales.totals("totals", "PARTITION BY month", "events")
            + Sales.totals("overall", "", "events"));
    String uuids =
        scene.clickHouse("SELECT uuid FROM system.tables WHERE database = '$db' ORDER BY name");

    ReplicatedLoads.run(scene, query -> List.of(scene.clickHouseRows(query)));

    assertThat(
            scene.clickHouse("SELECT uuid FROM system.tables WHERE database = '$db' ORDER BY name"))
        .isEqualTo(uuids);
    assertThat(statements())
        .noneMatch(
            sql -> sql.matches("(?s).*(EXCHANGE|ON CLUSTER|PARTITION ALL|DROP PARTITION).*"));
    assertThat(statements())
        .filteredOn(sql -> sql.startsWith("CREATE"))
        .allMatch(sql -> sql.contains(" UUID ") != inCloud && !sql.contains("{replica}"));
    assertThat(proxy.requests())
        .filteredOn(request -> request.body().startsWith("ALTER"))
        .isNotEmpty()
        .allMatch(
            request ->
                request.contains("alter_sync=2")
                    && request.contains("select_sequential_consistency=1") == inCloud);
  }

  @Test
  void autoAppendsDirectlyAndRefusesTheRestWithStagedAsTheRemedy() throws Exception {
    Client floe = scene.connect();

    assertThat(floe.plan("INSERT INTO ch.events " + Sales.THREE_MONTHS))
        .contains("publish=[direct]");
    assertThat(floe.error(4009, "INSERT OVERWRITE ch.events " + Sales.THREE_MONTHS))
        .contains("ReplicatedMergeTree", "floe.publish = 'staged'");
    assertThat(
            scene
                .connect(Sales.keyed("merge_scd1"))
                .error(4009, "INSERT INTO ch.events " + Sales.THREE_MONTHS))
        .contains("floe.publish = 'staged'");
    assertThat(floe.plan("INSERT OVERWRITE ch.events " + Sales.THREE_MONTHS + STAGED))
        .contains("partitions change one by one", "other replicas");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INTO", "OVERWRITE"})
  void aStatementThatStoppedAfterItsFirstPartitionGoesOnWithTheOthers(String verb)
      throws Exception {
    scene.clickHouse("INSERT INTO $db.events VALUES (8, '2024-01-01', 1), (9, '2024-09-01', 1)");
    AtomicBoolean isCut = new AtomicBoolean();
    proxy.rewrite(
        sql ->
            sql.startsWith("ALTER") && !isCut.getAndSet(true)
                ? sql.replaceFirst(", .*", "")
                : Imitations.replicated(sql).replace("system.query_log", "system.no_log"));
    proxy.breakOnce("PARTITION ID", Fault.LOST_REPLY);

    scene.connect().update("INSERT " + verb + " ch.events " + Sales.THREE_MONTHS + STAGED);

    assertThat(String.join(" ", scene.events("id")))
        .isEqualTo(verb.equals("INTO") ? "1 2 3 4 8 9" : "1 2 3 4");
    assertThat(statements()).filteredOn(sql -> sql.contains("ID '202401'")).hasSize(1);
  }

  @Test
  void anAttachInCloudIsNeverRepeatedOnAbsentParts() throws Exception {
    proxy.rewrite(Imitations::shared);
    proxy.breakOnce("ATTACH PARTITION", Fault.UNAVAILABLE);

    scene.connect().refuses(4003, "INSERT INTO ch.events " + Sales.THREE_MONTHS + STAGED);

    assertThat(statements()).filteredOn(sql -> sql.matches("(?s).*(ATTACH|DETACH).*")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keysAreReadFromAReplicaThatHasCaughtUp(boolean inCloud) throws Exception {
    proxy.rewrite(inCloud ? Imitations::shared : Imitations::replicated);
    scene.clickHouse("INSERT INTO $db.events VALUES (3, '2024-01-01', 1)");

    assertThat(
            scene
                .connect(Sales.keyed("append"))
                .update("INSERT INTO ch.events " + Sales.THREE_MONTHS)
                .count())
        .isEqualTo(3);

    List<ProxiedRequest> before =
        proxy.requests().stream().takeWhile(request -> !request.contains("DESC LIMIT 1")).toList();
    assertThat(before.stream().anyMatch(request -> request.contains("SYNC REPLICA")))
        .isEqualTo(!inCloud);
    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("_floe_keys"))
        .singleElement()
        .matches(request -> request.contains("select_sequential_consistency=1") == inCloud);
  }

  @Test
  void aReplicaThatHasJustStartedDoesNotStopAResend() throws Exception {
    scene.clickHouse(
        "ALTER TABLE $db.events MODIFY SETTING non_replicated_deduplication_window = 100");
    proxy.rewrite(sql -> Imitations.replicated(sql).replace("uptime()", "0"));
    proxy.breakOnce("FORMAT ArrowStream", Fault.LOST_REPLY);

    scene.connect().update("INSERT INTO ch.events " + Sales.THREE_MONTHS);

    assertThat(scene.events("id")).hasSize(4);
  }

  @Test
  void aTokenIsTrustedOnlyForAsLongAsTheTableRemembersIt() throws Exception {
    scene.clickHouse(
        "ALTER TABLE $db.events MODIFY SETTING replicated_deduplication_window_seconds = 1");
    Client floe = scene.connect();
    String load = "INSERT INTO ch.events " + Sales.THREE_MONTHS;

    assertThat(floe.update(load + " SETTINGS insert_deduplication_token = 'mine'").warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9023", "1 seconds");
    proxy.breakOnce("FORMAT ArrowStream", Fault.LOST_REPLY);
    assertThat(floe.error(4003, load)).contains("forgotten its token");
  }
}
