package io.floe.sandbox;

import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Serves an embedded ClickHouse that has no listener, through its C interface. It has as much of
 * ClickHouse's HTTP interface as the driver uses, with no logins, sessions, compression or
 * progress.
 */
public final class HttpFront {
  private static final Pattern NO_SETTING =
      Pattern.compile(
          "query|database|default_format|query_id|wait_end_of_query|(de)?compress|.*_structure|_floe_\\w+_format");
  private static final Pattern CODE = Pattern.compile("Code: (\\d+)");

  private final NativeLibrary engine;
  private final Path data;

  /** ClickHouse's own error. */
  private static final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
      super(message);
    }
  }

  private HttpFront(NativeLibrary engine, Path data) {
    this.engine = engine;
    this.data = data;
  }

  /** Takes the arguments of {@link EngineProcess}, and heeds the path and the port. */
  public static void main(String[] arguments) throws IOException {
    Map<String, String> options = new HashMap<>();
    Arrays.stream(arguments)
        .skip(1)
        .map(word -> word.split("=", 2))
        .forEach(pair -> options.put(pair[0], pair[1]));
    HttpFront front =
        new HttpFront(
            EngineProcess.load(arguments[0]), Path.of(requireNonNull(options.get("--path"))));
    // Only with this folder does it start the task that DROP ... SYNC waits for.
    Files.createDirectories(front.data.resolve("metadata"));
    // The engine runs for as long as a connection is open.
    front.connect();
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(
                InetAddress.getLoopbackAddress(),
                Integer.parseInt(requireNonNull(options.get("--http_port")))),
            0);
    server.createContext("/", front::serve);
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
  }

  private void serve(HttpExchange exchange) throws IOException {
    Map<String, String> parameters = new HashMap<>();
    for (String pair :
        Splitter.on('&')
            .omitEmptyStrings()
            .split(nullToEmpty(exchange.getRequestURI().getRawQuery()))) {
      String[] halves = pair.split("=", 2);
      parameters.put(URLDecoder.decode(halves[0], UTF_8), URLDecoder.decode(halves[1], UTF_8));
    }
    Headers headers = exchange.getRequestHeaders();
    Optional.ofNullable(headers.getFirst("X-ClickHouse-Database"))
        .ifPresent(name -> parameters.put("database", name));
    String format =
        requireNonNullElse(
            headers.getFirst("X-ClickHouse-Format"),
            parameters.getOrDefault("default_format", "TabSeparated"));
    byte[] body = exchange.getRequestBody().readAllBytes();
    Pointer connection = connect();
    int status = 200;
    byte[] answer;
    try {
      answer = answer(connection.getPointer(0), parameters, body, format);
    } catch (Refusal e) {
      Matcher code = CODE.matcher(requireNonNull(e.getMessage()));
      exchange
          .getResponseHeaders()
          .add("X-ClickHouse-Exception-Code", code.find() ? code.group(1) : "1001");
      status = 500;
      answer = e.getMessage().getBytes(UTF_8);
    } finally {
      engine.getFunction("chdb_close_conn").invokeVoid(new Object[] {connection});
    }
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.getResponseHeaders().add("X-ClickHouse-Format", format);
    exchange.getResponseHeaders().add("X-ClickHouse-Timezone", "UTC");
    exchange.sendResponseHeaders(status, answer.length == 0 ? -1 : answer.length);
    try (exchange) {
      exchange.getResponseBody().write(answer);
    }
  }

  private byte[] answer(Pointer session, Map<String, String> parameters, byte[] body, String format)
      throws IOException, Refusal {
    run(session, "USE `" + parameters.getOrDefault("database", "default") + "`", format);
    for (Map.Entry<String, String> setting :
        Maps.filterKeys(parameters, name -> !NO_SETTING.matcher(name).matches()).entrySet()) {
      run(
          session,
          "SET %s = '%s'"
              .formatted(
                  setting.getKey(), setting.getValue().replace("\\", "\\\\").replace("'", "\\'")),
          format);
    }
    String query = parameters.get("query");
    if (query == null) {
      return run(session, new String(body, UTF_8), format);
    }
    Optional<String> structure =
        parameters.keySet().stream().filter(name -> name.endsWith("_structure")).findFirst();
    if (structure.isEmpty()) {
      return insert(session, query.replaceFirst("\\s*FORMAT ArrowStream\\s*$", ""), body);
    }
    // The body is multipart, with the table as its one part.
    String table = structure.get().replaceFirst("_structure$", "");
    String parts = new String(body, ISO_8859_1);
    run(
        session,
        "CREATE TEMPORARY TABLE %s (%s)".formatted(table, parameters.get(structure.get())),
        format);
    insert(
        session,
        "INSERT INTO " + table,
        Arrays.copyOfRange(body, parts.indexOf("\r\n\r\n") + 4, parts.lastIndexOf("\r\n--")));
    return run(session, query, format);
  }

  private byte[] insert(Pointer session, String statement, byte[] rows)
      throws IOException, Refusal {
    Path file = Files.write(Files.createTempFile(data, "batch", ".arrows"), rows);
    String infile = " FROM INFILE '" + file + "'";
    int select = statement.indexOf(") SELECT ") + 1;
    try {
      return run(
          session,
          (select > 0
                  ? statement.substring(0, select) + infile + statement.substring(select)
                  : statement + infile)
              + " FORMAT ArrowStream",
          "Null");
    } finally {
      Files.delete(file);
    }
  }

  private Pointer connect() {
    String[] words = {"clickhouse", "--path=" + data};
    return engine.getFunction("chdb_connect").invokePointer(new Object[] {words.length, words});
  }

  private byte[] run(Pointer session, String sql, String format) throws Refusal {
    Object[] result = {
      engine
          .getFunction("chdb_query")
          .invokePointer(new Object[] {session, Native.toByteArray(sql, UTF_8), format})
    };
    try {
      String error = engine.getFunction("chdb_result_error").invokeString(result, false);
      if (error != null) {
        throw new Refusal(error);
      }
      int length = (int) engine.getFunction("chdb_result_length").invokeLong(result);
      return length == 0
          ? new byte[0]
          : engine.getFunction("chdb_result_buffer").invokePointer(result).getByteArray(0, length);
    } finally {
      engine.getFunction("chdb_destroy_query_result").invokeVoid(result);
    }
  }
}
