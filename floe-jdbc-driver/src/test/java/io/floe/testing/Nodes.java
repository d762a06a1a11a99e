package io.floe.testing;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.floe.sandbox.EmbeddedClickHouse;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** The servers that have a scene's database. A $db in a statement stands for it. */
public record Nodes(String database, List<EmbeddedClickHouse> servers) {
  /** Creates the database on all but the first, which is the scene's own. */
  public static Nodes of(Scene scene, List<EmbeddedClickHouse> servers) throws IOException {
    Nodes nodes = new Nodes(scene.name, servers);
    nodes.everywhere("CREATE DATABASE IF NOT EXISTS $db ENGINE = Atomic");
    return nodes;
  }

  public List<URI> urls() {
    return servers.stream().map(server -> server.endpoint().url()).toList();
  }

  public String on(int server, String statement) throws IOException {
    return servers.get(server).endpoint().sql(statement.replace("$db", database));
  }

  /** Runs statements that end with a semicolon and a line end. */
  public void everywhere(String script) throws IOException {
    for (String statement : Splitter.on(";\n").trimResults().omitEmptyStrings().split(script)) {
      for (int server = 0; server < servers.size(); server++) {
        on(server, statement);
      }
    }
  }

  /**
   * For each server, a query's rows in order, with "|" between the values and a space between the
   * rows.
   */
  public List<String> rows(String query) throws IOException {
    List<String> all = new ArrayList<>();
    for (int server = 0; server < servers.size(); server++) {
      all.add(
          on(server, query + " FORMAT TSVRaw")
              .replace('\t', '|')
              .lines()
              .sorted()
              .collect(joining(" ")));
    }
    return all;
  }

  public String stagingTables() throws IOException {
    return String.join(
        "",
        rows(
            "SELECT name FROM system.tables WHERE database = '$db' AND startsWith(name, '_floe')"));
  }
}
