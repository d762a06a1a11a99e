package io.floe.sandbox.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One HTTP request, with a character for each byte.
 *
 * @param head its first line and its headers, each with its line end
 * @param body as it was framed
 */
public record ProxiedRequest(String head, String body) {
  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");

  static ProxiedRequest read(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    for (String line = line(in); !line.isBlank(); line = line(in)) {
      head.append(line.matches("(?is)(connection|keep-alive):.*") ? "" : line);
    }
    Matcher length = LENGTH.matcher(head);
    return new ProxiedRequest(
        head.toString(),
        length.find()
            ? bytes(in, Integer.parseInt(length.group(1)))
            : head.toString().toLowerCase(Locale.ROOT).contains("chunked") ? chunks(in) : "");
  }

  /** In its decoded URL, its headers or its body. */
  public boolean contains(String text) {
    return body.contains(text)
        || head.contains(text)
        || URLDecoder.decode(head.substring(0, head.indexOf('\r')), UTF_8).contains(text);
  }

  /** With another statement, if its body is one of those that the driver writes itself. */
  ProxiedRequest rewritten(UnaryOperator<String> statements) {
    Matcher length = LENGTH.matcher(head);
    if (!length.find() || !head.contains("wait_end_of_query")) {
      return this;
    }
    String statement = statements.apply(body);
    return new ProxiedRequest(
        length.replaceFirst("Content-Length: " + statement.length()), statement);
  }

  /**
   * With that much of its body. The server hangs up after its answer, which so needs no parsing.
   */
  byte[] toBytes(int bodyLength) {
    return (head + "Connection: close\r\n\r\n" + body.substring(0, bodyLength))
        .getBytes(ISO_8859_1);
  }

  private static String chunks(InputStream in) throws IOException {
    StringBuilder body = new StringBuilder();
    int size;
    do {
      String line = line(in);
      size = Integer.parseInt(line.strip(), 16);
      body.append(line).append(bytes(in, size + 2));
    } while (size > 0);
    return body.toString();
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    while (line.isEmpty() || line.charAt(line.length() - 1) != '\n') {
      line.append(bytes(in, 1));
    }
    return line.toString();
  }

  private static String bytes(InputStream in, int count) throws IOException {
    byte[] bytes = new byte[count];
    ByteStreams.readFully(in, bytes);
    return new String(bytes, ISO_8859_1);
  }
}
