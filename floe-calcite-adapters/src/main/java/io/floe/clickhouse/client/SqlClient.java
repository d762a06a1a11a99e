package io.floe.clickhouse.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.DataStreamWriter;
import com.clickhouse.client.api.ServerException;
import com.google.common.collect.Maps;
import io.floe.batch.Cancellation;
import io.floe.config.ConnectionConfig;
import io.floe.config.Login;
import io.floe.config.TransportOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.entity.mime.AbstractContentBody;
import org.apache.hc.client5.http.entity.mime.MultipartEntityBuilder;
import org.apache.hc.client5.http.impl.DefaultClientConnectionReuseStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.DefaultHttpResponseParserFactory;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * An HTTP client that sends a statement exactly once. ClickHouse's own client repeats a request
 * that was answered with 429 or 503, and a repeated EXCHANGE would swap the tables back. It also
 * cannot send external data.
 */
public final class SqlClient implements AutoCloseable {
  static final String FORMAT = "default_format";

  /** Among a request's parameters, it has the connection closed afterwards. It is not sent. */
  static final String CLOSE = "Connection: close";

  private static final String ROWS = "JSONCompactStringsEachRow";
  private static final String EXCEPTION_CODE = "X-ClickHouse-Exception-Code";
  private static final int LONGEST_ERROR = 16_384;

  private final ConnectionConfig.ClickHouse config;
  private final CloseableHttpClient http;

  /** A table that comes with a query, as an Arrow stream that is read under those settings. */
  public record ExternalTable(
      String name, String structure, DataStreamWriter rows, Map<String, String> settings) {}

  SqlClient(ConnectionConfig.ClickHouse config, Supplier<SSLContext> trust) {
    this.config = config;
    TransportOptions transport = config.transport();
    PoolingHttpClientConnectionManagerBuilder pool =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setMaxConnPerRoute(Integer.MAX_VALUE)
            .setMaxConnTotal(Integer.MAX_VALUE)
            // A long statement reports its progress in any number of headers.
            .setConnectionFactory(
                ManagedHttpClientConnectionFactory.builder()
                    .responseParserFactory(
                        new DefaultHttpResponseParserFactory(
                            Http1Config.custom().setMaxHeaderCount(0).build()))
                    .build())
            .setDefaultConnectionConfig(
                org.apache.hc.client5.http.config.ConnectionConfig.custom()
                    .setConnectTimeout(Timeout.of(transport.connectTimeout()))
                    .setSocketTimeout(Timeout.of(transport.timeout()))
                    .build());
    // The default would read all of the system's certificates, also for a URL without TLS.
    pool.setTlsSocketStrategy(
        config.url().getScheme().equals("https")
            ? new DefaultClientTlsStrategy(trust.get())
            : (socket, host, port, attachment, context) -> {
              throw new SSLException("The URL is not one of https");
            });
    this.http =
        HttpClients.custom()
            .setConnectionManager(pool.build())
            .setProxy(
                transport
                    .proxyFor(config.url())
                    .map(proxy -> new HttpHost(proxy.getHostString(), proxy.getPort()))
                    .orElse(null))
            .setConnectionReuseStrategy(
                (request, response, context) ->
                    !isOfAnotherServer(response)
                        && DefaultClientConnectionReuseStrategy.INSTANCE.keepAlive(
                            request, response, context))
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableContentCompression()
            .setUserAgent(ClickHouseConnector.CLIENT_NAME)
            .setKeepAliveStrategy(
                (response, context) -> TimeValue.of(ClickHouseConnector.KEEP_ALIVE))
            .build();
  }

  /**
   * Returns the rows of the answer, with every value as text. The parameters are settings, or the
   * query's id. With a {@link #FORMAT} among them, no rows are returned.
   */
  List<List<String>> send(
      String sql,
      Map<String, String> parameters,
      Optional<ExternalTable> table,
      Cancellation cancellation)
      throws IOException {
    ClassicRequestBuilder request =
        ClassicRequestBuilder.get(config.url() + "/")
            .addParameter("database", config.database())
            .addParameter("wait_end_of_query", "1");
    if (!parameters.containsKey("query_id")) {
      request.addParameter("query_id", QueryIds.next());
    }
    boolean wantsRows = !parameters.containsKey(FORMAT);
    if (wantsRows) {
      request.addParameter(FORMAT, ROWS);
    }
    Maps.filterKeys(parameters, name -> !name.equals(CLOSE)).forEach(request::addParameter);
    table.ifPresent(sent -> sent.settings.forEach(request::addParameter));
    table.ifPresent(
        sent ->
            request
                .addParameter("query", sql)
                .addParameter(sent.name + "_format", "ArrowStream")
                .addParameter(sent.name + "_structure", sent.structure));
    HttpPost post = new HttpPost(config.url().resolve(request.build().getRequestUri()));
    Login login = config.login();
    if (config.logsInByCertificate()) {
      post.setHeader("X-ClickHouse-User", login.user());
      post.setHeader("X-ClickHouse-SSL-Certificate-Auth", "on");
    } else {
      post.setHeader(
          "Authorization",
          "Basic "
              + Base64.getEncoder()
                  .encodeToString((login.user() + ":" + login.password()).getBytes(UTF_8)));
    }
    if (parameters.containsKey(CLOSE)) {
      post.setHeader("Connection", "close");
    }
    post.setEntity(
        table.isEmpty()
            ? new StringEntity(sql, UTF_8)
            : MultipartEntityBuilder.create()
                .addPart(table.get().name, new Rows(table.get().rows))
                .build());
    try (Cancellation.Registration unused = cancellation.onCancel(post::cancel)) {
      return http.execute(post, response -> answer(response, wantsRows));
    }
  }

  @Override
  public void close() {
    http.close(CloseMode.IMMEDIATE);
  }

  /** A balancer may keep a connection on one server. */
  private static boolean isOfAnotherServer(HttpResponse response) {
    Header code = response.getFirstHeader(EXCEPTION_CODE);
    return code != null && code.getValue().equals(String.valueOf(ServerPin.SESSION_NOT_FOUND));
  }

  /** Once it has reported progress, the server gives its error under the status 200. */
  private static List<List<String>> answer(ClassicHttpResponse response, boolean wantsRows)
      throws IOException {
    InputStream body =
        response.getEntity() == null
            ? InputStream.nullInputStream()
            : response.getEntity().getContent();
    Header code = response.getFirstHeader(EXCEPTION_CODE);
    if (code != null) {
      throw new ServerException(
          Integer.parseInt(code.getValue()),
          new String(body.readNBytes(LONGEST_ERROR), UTF_8),
          response.getCode(),
          "");
    }
    if (response.getCode() != HttpStatus.SC_OK) {
      throw new ServerException(
          ServerException.CODE_UNKNOWN,
          "HTTP status " + response.getCode(),
          response.getCode(),
          "");
    }
    return wantsRows ? JsonRows.read(body) : List.of();
  }

  /** A part of the request that is written as it is sent. */
  private static final class Rows extends AbstractContentBody {
    private final DataStreamWriter writer;

    Rows(DataStreamWriter writer) {
      super(ContentType.DEFAULT_BINARY);
      this.writer = writer;
    }

    @Override
    public String getFilename() {
      return "rows";
    }

    @Override
    public long getContentLength() {
      return -1;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
      writer.onOutput(out);
    }
  }
}
