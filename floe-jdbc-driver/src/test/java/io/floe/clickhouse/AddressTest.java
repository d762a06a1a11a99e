package io.floe.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpServer;
import io.floe.sandbox.Loopback;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.Jvm;
import io.floe.testing.SceneTest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ClickHouse is reached under the addresses that containers and reverse proxies give it. */
class AddressTest extends SceneTest {
  /** The name stands for the tests' server, in a hosts file that only that JVM reads. */
  @Test
  void aHostNameMayHoldAnUnderscore() throws Exception {
    scene.createEvents("id Int32");
    scene.properties.put(
        "CH_URL",
        "http://shop_warehouse_1:" + URI.create(scene.properties.getProperty("CH_URL")).getPort());
    Path hosts =
        Files.writeString(
            scene.folder().resolve("hosts"), Loopback.HOST + " localhost shop_warehouse_1");
    Process client =
        Jvm.RUNNING
            .quickJava(
                scene,
                "-Djdk.net.hosts.file=" + hosts,
                "-cp",
                System.getProperty("java.class.path"),
                ClientProcess.class.getName(),
                "jdbc:floe:" + scene.config("", UnaryOperator.identity()),
                "INSERT INTO ch.events VALUES (1)")
            .redirectErrorStream(true)
            .start();
    assertThat(new String(client.getInputStream().readAllBytes(), UTF_8)).doesNotContain("FLOE-");
    assertThat(scene.events("id")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/warehouse", "/eu/click%20house/"})
  void everyRequestGoesToTheProxysPath(String path) throws Exception {
    scene.createEvents("id Int32");
    HttpClient upstream = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    String server = scene.properties.getProperty("CH_URL");
    String prefix = path.replaceFirst("/$", "");
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        URI.create(prefix).getPath(),
        exchange -> {
          HttpRequest.Builder request =
              HttpRequest.newBuilder(
                      URI.create(server + "/?" + exchange.getRequestURI().getRawQuery()))
                  .POST(
                      HttpRequest.BodyPublishers.ofByteArray(
                          exchange.getRequestBody().readAllBytes()));
          exchange
              .getRequestHeaders()
              .forEach(
                  (name, values) -> {
                    if (name.matches("(?i)X-.*|Authorization|Content-Type")) {
                      request.header(name, values.get(0));
                    }
                  });
          HttpResponse<byte[]> reply =
              upstream.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
          exchange
              .getResponseHeaders()
              .putAll(Maps.filterKeys(reply.headers().map(), name -> name.startsWith("x-")));
          exchange.sendResponseHeaders(reply.statusCode(), 0);
          exchange.getResponseBody().write(reply.body());
          exchange.close();
        });
    proxy.start();
    try {
      scene.properties.put(
          "CH_URL", "http://" + Loopback.HOST + ":" + proxy.getAddress().getPort() + path);
      Client floe = scene.connect();
      floe.update("INSERT INTO ch.events VALUES (1)");
      assertThat(floe.rows("SELECT * FROM ch.events")).containsExactly("1");
    } finally {
      proxy.stop(0);
    }
  }
}
