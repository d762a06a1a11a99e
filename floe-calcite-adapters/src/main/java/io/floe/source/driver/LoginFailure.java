package io.floe.source.driver;

import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Why a driver could not log in. Drivers give most of these one SQLState, so their words decide,
 * and the first that matches holds. A message in another language is {@link #UNREACHABLE}.
 */
public enum LoginFailure {
  HOST_NOT_ALLOWED(
      ErrorCode.LOGIN_REFUSED,
      "Have the server accept this user from this machine, with the TLS mode of %s"),
  DATABASE_DENIED(
      ErrorCode.LOGIN_REFUSED, "Grant the user access to the database, or correct its name in %s"),
  NO_SUCH_DATABASE(ErrorCode.CONNECTION_FAILED, "Correct the database's name in %s"),
  WRONG_PASSWORD(ErrorCode.LOGIN_REFUSED, "Check the user and the password"),
  TLS(
      ErrorCode.TLS_FAILED,
      "Check the TLS parameters of %s, and that the server's certificate is trusted"),
  UNREADABLE_FILE(
      ErrorCode.CONNECTION_FAILED,
      "Check that Database in %s names a file that this user can read; a relative path starts at the configuration's folder"),
  UNREACHABLE(
      ErrorCode.CONNECTION_FAILED,
      "Check that the server is running and can be reached from here, and the host and port in %s");

  private final ErrorCode code;
  private final String remedy;

  LoginFailure(ErrorCode code, String remedy) {
    this.code = code;
    this.remedy = remedy;
  }

  /** Takes the driver's SQLState and its message. */
  public static LoginFailure of(String state, String words, VendorList vendors) {
    return Arrays.stream(values())
        .filter(
            failure ->
                vendors.all().stream()
                    .map(vendor -> vendor.loginFailures().get(failure))
                    .filter(Objects::nonNull)
                    .anyMatch(known -> Pattern.compile(known).matcher(state + " " + words).find()))
        .findFirst()
        .orElse(UNREACHABLE);
  }

  /** The key is that of the connection's block which has the server's address. */
  public FloeException toException(String problem, String key) {
    return new FloeException(
        code, problem, remedy.formatted(key), new DatabaseFault(0, this == UNREACHABLE, ""));
  }
}
