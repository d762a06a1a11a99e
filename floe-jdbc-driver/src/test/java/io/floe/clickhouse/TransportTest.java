package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Certificate;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** TLS, compression and timeouts. */
class TransportTest extends SceneTest {

  /** A key check, a batch and a read: each takes its own way to the server. */
  private void loadAndRead(Client floe) throws Exception {
    scene.clickHouse("INSERT INTO $db.events VALUES (1, 'old')");
    assertThat(
            floe.update("INSERT INTO ch.events VALUES (1, 'a'), (2, repeat('squeezable', 2000))")
                .count())
        .isOne();
    assertThat(floe.row("SELECT email FROM ch.events WHERE id = 2"))
        .isEqualTo("squeezable".repeat(2000));
  }

  private Client connect(String keys) throws Exception {
    return scene.connect(
        Scene.EVENTS.formatted("reject"),
        config ->
            config.replace("credentials: warehouse }", "credentials: warehouse, " + keys + " }"));
  }

  @BeforeEach
  void createTheTarget() throws IOException {
    scene.createEvents("id Int64, email String");
  }

  @Test
  void httpsChecksTheCertificateAndTheHostName() throws Exception {
    try (FaultProxy proxy = Certificate.tlsProxy(scene, "ip:127.0.0.1")) {
      assertThat(connect("timeout: 1m").error(3008, "SELECT * FROM ch.events")).contains("ca_file");
      assertThat(connect("ca_file: floe.yml").error(3008, "SELECT * FROM ch.events"))
          .contains("PEM");
      assertThat(proxy.requests()).isEmpty();
      loadAndRead(connect("ca_file: ca.pem"));
    }
    try (FaultProxy proxy = Certificate.tlsProxy(scene, "dns:other.example")) {
      assertThat(connect("ca_file: ca.pem").error(3008, "INSERT INTO ch.events VALUES (3, 'c')"))
          .contains("host name");
      assertThat(proxy.requests()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"auto, false", "none, false", "lz4, true", "zstd, true"})
  void batchesAreCompressedAsAsked(String compression, boolean smaller) throws Exception {
    FaultProxy proxy = scene.proxy();
    Client floe = connect("compression: " + compression);

    loadAndRead(floe);

    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("FORMAT ArrowStream"))
        .singleElement()
        .matches(batch -> (batch.body().length() < 20_000) == smaller);
    assertThat(floe.error(1005, "SET clickhouse.max_threads = many")).contains("many");
  }

  @Test
  void aServerThatKeepsStallingIsGivenUp() throws Exception {
    FaultProxy proxy = scene.proxy();
    Client floe = connect("timeout: 300ms");
    proxy.follow(
        (index, request) -> request.contains("FORMAT ArrowStream") ? Fault.STALL : Fault.NONE);

    assertThat(floe.error(3005, "INSERT INTO ch.events VALUES (1, 'a')"))
        .contains("timed out", "untouched");

    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("FORMAT ArrowStream"))
        .hasSizeBetween(2, 11);
  }

  @Test
  void aCatalogQueryThatBreaksOffAfterItsFirstRowsIsRepeated() throws Exception {
    FaultProxy proxy = scene.proxy();
    Client floe = connect("timeout: 1m");
    proxy.breakOnce("system.columns", Fault.CUT_REPLY);

    assertThat(floe.rows("SELECT id, email FROM ch.events")).isEmpty();
    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("system.columns"))
        .hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"EXCHANGE TABLES, staged", "FORMAT ArrowStream, direct"})
  void aRequestThatAProxyAnswersWith503IsNotSilentlyRepeated(String request, String publish)
      throws Exception {
    scene.clickHouse("INSERT INTO $db.events VALUES (1, 'old')");
    FaultProxy proxy = scene.proxy();
    proxy.breakOnce(request, Fault.UNAVAILABLE_AFTERWARDS);
    Client floe = connect("timeout: 1m");
    String load = "INSERT OVERWRITE ch.events VALUES (2, 'new') SETTINGS floe.publish = " + publish;

    if (publish.equals("staged")) {
      floe.update(load);
      assertThat(proxy.requests()).filteredOn(sent -> sent.contains(request)).hasSize(1);
    } else {
      assertThat(floe.error(4003, load)).contains("503");
    }

    assertThat(scene.events("*")).containsExactly("2|new");
  }

  /** The constraint delays each block of a million rows. */
  @Test
  void aRebuildThatMakesProgressOutlastsTheTimeout() throws Exception {
    scene.clickHouse("INSERT INTO $db.events SELECT number, '' FROM numbers(12000000)");
    scene.clickHouse("ALTER TABLE $db.events ADD CONSTRAINT slow CHECK sleep(0.3) = 0 AND id >= 0");
    Client floe =
        scene.connect(
            Scene.EVENTS.formatted("reject").replace("sink: {", "sink: { write_mode: merge_scd1,"),
            config ->
                config.replace(
                    "credentials: warehouse }", "credentials: warehouse, timeout: 2s }"));

    assertThat(floe.update("INSERT INTO ch.events VALUES (1, 'a')").count()).isOne();
  }
}
