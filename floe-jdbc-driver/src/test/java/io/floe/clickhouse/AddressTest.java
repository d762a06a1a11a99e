package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpServer;
import io.floe.sandbox.Loopback;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ClickHouse is reached under the addresses that containers and reverse proxies give it. */
class AddressTest extends SceneTest {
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
