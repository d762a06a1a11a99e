package io.floe.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntUnaryOperator;

/** An OpenLineage collector on loopback, which keeps what it is sent. */
final class Collector implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  final List<JsonNode> events = new CopyOnWriteArrayList<>();
  final Set<String> pathsAndKeys = ConcurrentHashMap.newKeySet();

  /** By the number of the request, from 0. */
  volatile IntUnaryOperator status = request -> 201;

  Collector() throws IOException {
    server.createContext(
        "/",
        exchange -> {
          int answer = status.applyAsInt(events.size());
          events.add(new ObjectMapper().readTree(exchange.getRequestBody()));
          pathsAndKeys.add(
              exchange.getRequestURI()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    server.start();
  }

  /** The configuration's block, with further keys. */
  String block(String keys) {
    return "lineage: { url: 'http://127.0.0.1:%s/', namespace: warehouse, %s }\n"
        .formatted(server.getAddress().getPort(), keys);
  }

  List<String> outline() {
    return events.stream()
        .map(event -> event.get("eventType").asText() + " " + event.at("/job/name").asText())
        .toList();
  }

  /** The last one with datasets. */
  JsonNode lastLoad() {
    return Streams.findLast(events.stream().filter(event -> !event.path("outputs").isEmpty()))
        .orElseThrow();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
