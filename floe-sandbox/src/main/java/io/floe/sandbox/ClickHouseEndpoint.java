package io.floe.sandbox;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A ClickHouse server's HTTP address and a login, with a client that shares no driver code. */
public record ClickHouseEndpoint(URI url, String user, String password) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /**
   * Returns the answer as tab-separated text, without its last line end. Every release prints JSON
   * numbers as numbers.
   */
  public String sql(String statement) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(
                url.resolve("/?wait_end_of_query=1&output_format_json_quote_64bit_integers=0"))
            .header("X-ClickHouse-User", user)
            .header("X-ClickHouse-Key", password)
            .POST(HttpRequest.BodyPublishers.ofString(statement))
            .build();
    try {
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      String body = response.body();
      if (response.statusCode() != 200) {
        throw new IOException(body);
      }
      return body.endsWith("\n") ? body.substring(0, body.length() - 1) : body;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for ClickHouse");
    }
  }

  @Override
  public String toString() {
    return user + " at " + url;
  }
}
