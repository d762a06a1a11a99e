package io.floe.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.clickhouse.client.api.ServerException;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.batch.Execution;
import io.floe.config.Login;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.hc.client5.http.entity.mime.MultipartEntityBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;

/**
 * Asks ClickHouse which of a batch's keys the target holds, so that the target's own keys never
 * come to the JVM. The keys go as external data, for which the client has no call.
 */
public final class KeyProbe {
  private static final Column ROW = new Column("row", ColumnType.signed(32), false);

  private final ClickHouseServer server;
  private final TargetTable target;
  private final Execution execution;
  private final Supplier<Boolean> targetIsEmpty = Suppliers.memoize(this::askIfEmpty);

  public KeyProbe(ClickHouseServer server, TargetTable target, Execution execution) {
    this.server = server;
    this.target = target;
    this.execution = execution;
  }

  /** The rows of {@code keys} that stand in the target. */
  public BitSet findAmong(List<Column> columns, Batch keys) {
    BitSet found = new BitSet();
    if (targetIsEmpty.get()) {
      return found;
    }
    List<Column> sent = new ArrayList<>();
    List<String> structure = new ArrayList<>();
    for (Column column : columns) {
      Column part = column.named("key" + sent.size());
      sent.add(part);
      structure.add(
          part.name()
              + " "
              + target.typeOf(column.name()).replaceFirst("^LowCardinality\\((.*)\\)$", "$1"));
    }
    String ours = sent.stream().map(Column::name).collect(joining(", "));
    String theirs = Sql.names(Lists.transform(columns, Column::name));
    // The inner IN lets the target's index skip the parts that cannot hold a key.
    String sql =
        "SELECT row FROM _floe_keys WHERE (%1$s) IN (SELECT %2$s FROM %3$s WHERE (%2$s) IN (SELECT %1$s FROM _floe_keys))"
            .formatted(ours, theirs, target.name().sql());
    sent.add(ROW);
    structure.add("row Int32");
    server
        .retrying(
            execution.cancellation(),
            () -> {
              try {
                return post(sql, String.join(", ", structure), numbered(sent, keys));
              } catch (IOException | ServerException e) {
                throw server.explain(e);
              }
            })
        .forEach(row -> found.set(Integer.parseInt(row.get(0))));
    return found;
  }

  private boolean askIfEmpty() {
    return server
        .query("SELECT 1 FROM " + target.name().sql() + " LIMIT 1", execution.cancellation())
        .isEmpty();
  }

  private byte[] numbered(List<Column> columns, Batch keys) throws IOException {
    try (IntVector numbers = new IntVector(ROW.name(), execution.allocator())) {
      numbers.allocateNew(keys.rows());
      for (int row = 0; row < keys.rows(); row++) {
        numbers.set(row, row);
      }
      numbers.setValueCount(keys.rows());
      List<FieldVector> vectors = new ArrayList<>(keys.vectors());
      vectors.add(numbers);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      ArrowIpc.write(columns, new Batch(vectors, keys.rows()), bytes);
      return bytes.toByteArray();
    }
  }

  private List<List<String>> post(String sql, String structure, byte[] keys) throws IOException {
    String parameters =
        "/?wait_end_of_query=1&default_format=JSONCompactStringsEachRow&_floe_keys_format=ArrowStream"
            + "&_floe_keys_structure="
            + URLEncoder.encode(structure, UTF_8)
            + "&query="
            + URLEncoder.encode(sql, UTF_8);
    HttpURLConnection http =
        (HttpURLConnection)
            server.config().url().resolve(parameters).toURL().openConnection(Proxy.NO_PROXY);
    try (Cancellation.Registration unused = execution.cancellation().onCancel(http::disconnect);
        HttpEntity body =
            MultipartEntityBuilder.create()
                .addBinaryBody("_floe_keys", keys, ContentType.DEFAULT_BINARY, "keys")
                .build()) {
      Login login = server.config().login();
      http.setRequestProperty(
          "Authorization",
          "Basic "
              + Base64.getEncoder()
                  .encodeToString((login.user() + ":" + login.password()).getBytes(UTF_8)));
      http.setRequestProperty("Content-Type", body.getContentType());
      http.setConnectTimeout((int) server.config().transport().connectTimeout().toMillis());
      http.setReadTimeout((int) server.config().transport().timeout().toMillis());
      http.setInstanceFollowRedirects(false);
      if (http instanceof HttpsURLConnection https) {
        https.setSSLSocketFactory(server.trust().getSocketFactory());
      }
      http.setFixedLengthStreamingMode(body.getContentLength());
      http.setDoOutput(true);
      body.writeTo(http.getOutputStream());
      return answer(http);
    } finally {
      http.disconnect();
    }
  }

  private static List<List<String>> answer(HttpURLConnection http) throws IOException {
    int status = http.getResponseCode();
    int code = http.getHeaderFieldInt("X-ClickHouse-Exception-Code", 0);
    if (code != 0) {
      InputStream message =
          requireNonNullElse(http.getErrorStream(), InputStream.nullInputStream());
      throw new ServerException(code, new String(message.readNBytes(4096), UTF_8), status, "");
    }
    if (status != HttpURLConnection.HTTP_OK) {
      throw new IOException("HTTP status " + status);
    }
    return JsonRows.read(http.getInputStream());
  }
}
