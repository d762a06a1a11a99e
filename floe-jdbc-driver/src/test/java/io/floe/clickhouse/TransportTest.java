package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floe.sandbox.Loopback;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Certificate;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** TLS, proxies, compression and timeouts. */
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
    return scene.connectWith(Scene.EVENTS.formatted("reject"), keys);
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
  @Tag("long")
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
  @Tag("long")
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

  @Test
  void aClientCertificateIsShownToAServerThatAsksForOne() throws Exception {
    scene.properties.put("KEY_PASSWORD", Certificate.PASSWORD);
    String keys =
        "ca_file: ca.pem, connect_timeout: 1s, client_certificate: own.p12, client_certificate_password: ";
    try (FaultProxy proxy = Certificate.tlsProxy(scene, "ip:127.0.0.1", true)) {
      // The server may hang up before its reason is read.
      assertThatThrownBy(
              () -> connect("ca_file: ca.pem, connect_timeout: 1s").rows("SELECT * FROM ch.events"))
          .hasMessageMatching("FLOE-3008.*client_certificate.*|FLOE-3003.*");
      assertThat(connect(keys + "mistyped").error(3008, "SELECT * FROM ch.events"))
          .contains("client_certificate_password")
          .doesNotContain("mistyped");
      assertThat(proxy.requests()).isEmpty();

      loadAndRead(connect(keys + "'${KEY_PASSWORD}'"));

      // Only ClickHouse's own TLS could accept such a login, so the request is all that is seen
      // here.
      scene.properties.put("CH_PASSWORD", "");
      proxy.follow((index, request) -> Fault.NONE);
      connect(keys + "'${KEY_PASSWORD}'").refuses(3004, "SELECT * FROM ch.events");
      assertThat(proxy.requests().get(0).head())
          .containsIgnoringCase("X-ClickHouse-SSL-Certificate-Auth: on");
    }
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false"})
  void everyRequestGoesThroughTheHttpProxy(boolean secure, boolean ofTheJvm) throws Exception {
    ProxySelector before = ProxySelector.getDefault();
    try (FaultProxy server = secure ? Certificate.tlsProxy(scene, "ip:127.0.0.1") : scene.proxy();
        FaultProxy proxy = new FaultProxy(server.url())) {
      ProxySelector.setDefault(
          ProxySelector.of(new InetSocketAddress(proxy.url().getHost(), proxy.url().getPort())));
      Client floe =
          connect(
              "proxy: "
                  + (ofTheJvm ? "system" : proxy.url())
                  + (secure ? ", ca_file: ca.pem" : ""));
      ProxySelector.setDefault(before);

      loadAndRead(floe);

      assertThat(proxy.requests())
          .hasSameSizeAs(server.requests())
          .allMatch(
              request -> request.head().startsWith(secure ? "CONNECT 127" : "POST http://127"));
    } finally {
      ProxySelector.setDefault(before);
    }
  }

  @Test
  void aProxyThatIsDownOrMiswrittenIsNamed() throws Exception {
    int port = Loopback.freePort();
    assertThat(
            connect("proxy: 'http://127.0.0.1:" + port + "'")
                .error(3003, "SELECT * FROM ch.events"))
        .contains("through the proxy 127.0.0.1:" + port);
    assertThat(Client.refusal(1003, () -> connect("proxy: 'socks5://127.0.0.1:1'")).getMessage())
        .contains("http://host:3128");
    assertThatThrownBy(() -> connect("proxy: 'http://me:hunter2@127.0.0.1:1'"))
        .hasMessageContaining("login")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "UNAUTHORIZED, SELECT 1, 3004, 401",
    "FORBIDDEN, FORMAT ArrowStream, 3004, 403",
    "UNAUTHORIZED, FORMAT ArrowStream, 3004, 401",
    "TOO_LARGE, FORMAT ArrowStream, 3003, floe.batch_rows",
    "TOO_LARGE, _floe_keys, 3003, 413"
  })
  void aProxysRefusalIsNotRetriedAndLeavesNoDoubt(Fault fault, String text, int code, String told)
      throws Exception {
    scene.clickHouse("INSERT INTO $db.events VALUES (9, 'old')");
    FaultProxy proxy = scene.proxy();
    proxy.follow((index, request) -> request.contains(text) ? fault : Fault.NONE);

    assertThat(
            connect("timeout: 1m")
                .error(
                    code, "INSERT INTO ch.events VALUES (1, 'a') SETTINGS floe.publish = 'direct'"))
        .contains(told, "untouched");

    assertThat(proxy.requests()).filteredOn(request -> request.contains(text)).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"UNAVAILABLE", "STALL"})
  @Tag("long")
  void aServiceThatWakesUpIsWaitedForUpToTheTimeout(Fault asleep) throws Exception {
    FaultProxy proxy = scene.proxy();
    proxy.follow((index, request) -> asleep);
    assertThat(
            connect("connect_timeout: 200ms, timeout: 500ms")
                .error(3003, "SELECT * FROM ch.events"))
        .contains("wake up");

    proxy.follow((index, request) -> index < 8 ? asleep : Fault.NONE);
    loadAndRead(connect("connect_timeout: 200ms"));
  }

  @Test
  void progressComesMoreOftenThanABalancerGivesUp() throws Exception {
    FaultProxy proxy = scene.proxy();

    connect("timeout: 1h").update("INSERT OVERWRITE ch.events VALUES (1, 'a')");

    assertThat(proxy.requests())
        .filteredOn(request -> request.contains("ATTACH PARTITION"))
        .isNotEmpty()
        .allMatch(request -> request.contains("progress_interval_ms=15000"));
  }
}
