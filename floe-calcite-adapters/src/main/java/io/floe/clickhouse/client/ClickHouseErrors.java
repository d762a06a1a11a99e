package io.floe.clickhouse.client;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.ServerException;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.floe.config.ConnectionConfig;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.ConnectTimeoutException;

/** Turns ClickHouse's failures into coded errors that name the connection and hold no secret. */
public record ClickHouseErrors(ConnectionConfig.ClickHouse config, Redactor redactor) {
  public static final int ACCESS_DENIED = 497;
  public static final int SYNTAX_ERROR = 62;
  public static final int UNKNOWN_TABLE = 60;
  public static final int READONLY = 164;
  private static final int SETTING_CONSTRAINT_VIOLATION = 452;
  public static final int UNKNOWN_DATABASE = 81;
  public static final int THROW_IF = 395;
  private static final Set<Integer> LOGIN_CODES = Set.of(192, 193, 194, 195, 516);

  private static final Pattern STATUS =
      Pattern.compile(
          "(?:result status |Server returned '|HTTP/1\\.[01] )(\\d{3})|Proxy authentication required");

  /** How that port answers HTTP. */
  private static final Pattern NATIVE_PORT =
      Pattern.compile("is for clickhouse-client program(?:\\W+You must use port (\\d+))?");

  /** A cut body, a timeout, too many queries or parts, short memory, and trouble with a replica. */
  private static final Set<Integer> PASSING_CODES =
      Set.of(3, 32, 33, 159, 202, 209, 210, 216, 241, 242, 252, 271, 279, 285, 319, 373, 999);

  /** The codes with which a constraint or a function refuses a value. */
  private static final Set<Integer> VALUE_CODES =
      Set.of(
          6, 25, 26, 27, 32, 36, 38, 41, 53, 69, 70, 72, 117, 128, 130, 131, 153, 190, 321, 349,
          376, 395, 407, 427, 441, 467, 469, 675, 676, 691);

  /** ClickHouse quotes a row's values when a constraint or an expression fails. */
  private static final Pattern ROW_VALUES =
      Pattern.compile("(?s)Column values: .*|'(?:[^'\\\\]++|\\\\.)*+'");

  /**
   * Some functions name the value with no quotes, as in "Cannot parse uuid x", so only their first
   * words are kept.
   */
  private static final Pattern UNQUOTED_VALUE =
      Pattern.compile("^((?:[A-Za-z]\\w* ){0,3}+)(?!').*?(?=: while executing)");

  /** Whether the server failed on a value of some row, and would take other rows. */
  public static boolean isOfAValue(FloeException failure) {
    return VALUE_CODES.contains(failure.fault().number()) && !failure.fault().passing();
  }

  /** Whether the user's profile forbids a setting that the request came with. */
  public static boolean isOfASetting(FloeException failure) {
    return failure.fault().number() == READONLY
        || failure.fault().number() == SETTING_CONSTRAINT_VIOLATION;
  }

  static String withoutValues(String message) {
    return ROW_VALUES.matcher(message).replaceAll("...");
  }

  /** The last argument may take more out of the server's message. */
  public FloeException of(Throwable failure, UnaryOperator<String> censor) {
    return FloeException.within(failure)
        .or(() -> fromServer(failure).map(server -> refusal(server, censor)))
        .or(() -> proxyRefusal(failure))
        .orElseGet(
            () -> {
              if (causedBy(
                      failure,
                      ConnectException.class,
                      UnknownHostException.class,
                      NoRouteToHostException.class,
                      ConnectTimeoutException.class)
                  || isDistrust(failure)) {
                return ofConnect(failure);
              }
              return new FloeException(
                  ErrorCode.CONNECTION_LOST,
                  "The connection %s to ClickHouse at %s broke off: %s"
                      .formatted(config.name(), config.url(), rootMessage(failure)),
                  "Check that the server is running, and its log for the cause, then run the"
                      + " statement again",
                  new DatabaseFault(0, true, ""));
            });
  }

  /** A failure from before any request was sent. */
  FloeException ofConnect(Throwable failure) {
    Optional<MatchResult> nativePort =
        Throwables.getCausalChain(failure).stream()
            .flatMap(cause -> NATIVE_PORT.matcher(String.valueOf(cause.getMessage())).results())
            .findFirst();
    if (nativePort.isPresent()) {
      String port = nativePort.get().group(1);
      return new FloeException(
          ErrorCode.CONNECTION_FAILED,
          "The connection %s reached the port of ClickHouse's native protocol at %s"
              .formatted(config.name(), config.url()),
          "Give url the server's HTTP port, "
              + (port == null ? "usually 8123 for http and 8443 for https" : port));
    }

    if (FloeException.within(failure).isPresent()
        || fromServer(failure).isPresent()
        || proxyRefusal(failure).isPresent()) {
      return of(failure, UnaryOperator.identity());
    }
    String problem =
        "The connection %s could not reach ClickHouse at %s%s: %s"
            .formatted(
                config.name(),
                config.url(),
                config
                    .transport()
                    .proxyFor(config.url())
                    .map(
                        proxy ->
                            " through the proxy " + proxy.getHostString() + ":" + proxy.getPort())
                    .orElse(""),
                rootMessage(failure));
    return isDistrust(failure)
        ? new FloeException(
            ErrorCode.TLS_FAILED,
            problem,
            refusesClient(failure)
                ? "Give client_certificate a certificate that the server accepts"
                : "Set ca_file to the certificate that signed the server's, and use a host name that the"
                    + " server's certificate lists")
        : new FloeException(
            ErrorCode.CONNECTION_FAILED,
            problem,
            "Check that the server is running, and that url has its scheme and HTTP port: usually"
                + " 8123 for http, 8443 for https",
            new DatabaseFault(0, true, ""));
  }

  /**
   * Whether the connection was accepted, and then stalled or said that nothing stands behind it
   * yet.
   */
  static boolean isOfWakingUp(Throwable failure) {
    return Set.of(502, 503, 504).contains(statusOf(failure))
        || (causedBy(failure, SocketTimeoutException.class)
            && !causedBy(failure, ConnectTimeoutException.class));
  }

  FloeException ofNeverWaking(Throwable failure) {
    return new FloeException(
        ErrorCode.CONNECTION_FAILED,
        "The connection %s was accepted at %s, but ClickHouse did not answer within its timeout: %s"
            .formatted(config.name(), config.url(), rootMessage(failure)),
        "Check that url has the server's HTTP port, and raise timeout if the service needs longer to wake up");
  }

  /** Something in front of ClickHouse turned the request away, and would do so again. */
  private Optional<FloeException> proxyRefusal(Throwable failure) {
    int status = statusOf(failure);
    if (status / 100 != 4 || status == 408 || status == 429 || status == 499) {
      return Optional.empty();
    }
    boolean isOfTheLogin = status == 401 || status == 403 || status == 407;
    return Optional.of(
        new FloeException(
            isOfTheLogin ? ErrorCode.LOGIN_REFUSED : ErrorCode.CONNECTION_FAILED,
            "The connection %s was refused at %s with the HTTP status %s, by a proxy or another server than ClickHouse"
                .formatted(config.name(), config.url(), status),
            isOfTheLogin
                ? "Check that it admits this host and the user " + config.login()
                : status == 413 || status == 414
                    ? "Raise its limit on the size of a request, or lower floe.batch_rows"
                    : "Check the path and the port of url"));
  }

  /** Of an answer that is not ClickHouse's own, else 0. */
  private static int statusOf(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof ServerException server) {
        return server.getCode() == ServerException.CODE_UNKNOWN
            ? server.getTransportProtocolCode()
            : 0;
      }
      // The client and its HTTP library give some statuses in their words alone.
      Matcher status = STATUS.matcher(String.valueOf(cause.getMessage()));
      if (status.find()) {
        return status.group(1) == null ? 407 : Integer.parseInt(status.group(1));
      }
    }
    return 0;
  }

  private FloeException refusal(ServerException server, UnaryOperator<String> censor) {
    int code = server.getCode();
    String problem =
        "ClickHouse refused a request of the connection %s with code %s: "
            .formatted(config.name(), code);
    if (LOGIN_CODES.contains(code)) {
      return new FloeException(
          ErrorCode.LOGIN_REFUSED,
          problem + "the login of " + config.login() + " failed",
          "Check the user and the password",
          new DatabaseFault(code, false, ""));
    }
    String words =
        CharMatcher.whitespace()
            .trimAndCollapseFrom(
                redactor
                    .redact(String.valueOf(server.getMessage()))
                    .replaceFirst("(?s) *\\(version \\d.*", "")
                    .replaceFirst("^Code: \\d+\\. DB::Exception: ", ""),
                ' ');
    // An empty text that is cast to a number has the code of a cut body.
    boolean inAFunction = VALUE_CODES.contains(code) && words.contains("while executing");
    String message =
        inAFunction
            ? withoutValues(
                code == THROW_IF ? words : UNQUOTED_VALUE.matcher(words).replaceFirst("$1..."))
            : censor.apply(words);
    return new FloeException(
        ErrorCode.CLICKHOUSE_FAILED,
        problem + message,
        switch (code) {
          case UNKNOWN_DATABASE -> "Create the database, or correct its name in the configuration";
          case SETTING_CONSTRAINT_VIOLATION ->
              "Take the constraint on that setting out of the profile of " + config.login();
          case ACCESS_DENIED -> "Grant the privilege to " + config.login();
          default -> "Correct the cause, then run the statement again";
        },
        new DatabaseFault(
            code,
            PASSING_CODES.contains(code)
                && !inAFunction
                && !message.contains("Too many partitions"),
            message));
  }

  private String rootMessage(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    boolean readable =
        root instanceof IOException
            || root instanceof GeneralSecurityException
            || root instanceof ClickHouseException;
    return redactor.redact(
        readable && root.getMessage() != null
            ? Ascii.truncate(root.getMessage(), 200, "...")
            : root.getClass().getSimpleName());
  }

  private static boolean isDistrust(Throwable failure) {
    return causedBy(failure, CertificateException.class, SSLPeerUnverifiedException.class)
        || refusesClient(failure);
  }

  private static boolean refusesClient(Throwable failure) {
    return String.valueOf(Throwables.getRootCause(failure).getMessage())
        .matches(".*alert: (\\w*certificate\\w*|unknown_ca)");
  }

  private static boolean causedBy(Throwable failure, Class<?>... types) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause -> Arrays.stream(types).anyMatch(type -> type.isInstance(cause)));
  }

  private static Optional<ServerException> fromServer(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(ServerException.class::isInstance)
        .map(ServerException.class::cast)
        .filter(server -> server.getCode() != ServerException.CODE_UNKNOWN)
        .findFirst();
  }
}
