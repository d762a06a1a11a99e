package io.floe.source.odbc;

import io.floe.config.ConnectionConfig;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import java.util.List;
import java.util.function.Supplier;

/** Puts ODBC's diagnostics into the driver's terms, with the connection's name and no secret. */
record OdbcErrors(ConnectionConfig.Odbc config, Redactor redactor) {
  FloeException ofConnect(Handle.Diagnosis diagnosis, Supplier<List<String>> registeredDrivers) {
    String problem =
        "The connection %s could not be opened with %s: %s"
            .formatted(config.name(), config.connectionString(), redactor.redact(diagnosis.text()));
    if (diagnosis.state().matches("IM00[23]") || diagnosis.text().contains("Can't open lib")) {
      List<String> drivers = registeredDrivers.get();
      return new FloeException(
          ErrorCode.NO_ODBC_DRIVER,
          problem,
          "Install the ODBC driver, or correct Driver or DSN in connection_string. Registered"
              + " drivers: "
              + (drivers.isEmpty() ? "none" : String.join(", ", drivers)));
    }
    // psqlODBC reports a refused login as 08001, like a server that is down.
    if (diagnosis.state().startsWith("28")
        || diagnosis.text().matches(".*(authentication failed|no password supplied).*")) {
      return new FloeException(ErrorCode.LOGIN_REFUSED, problem, "Check the user and the password");
    }
    return new FloeException(
        ErrorCode.CONNECTION_FAILED,
        problem,
        "Check that the server is running, and the host, port and database or file in"
            + " connection_string");
  }

  FloeException ofCall(String call, Handle.Diagnosis diagnosis) {
    String message = redactor.redact(diagnosis.text());
    String problem =
        "The connection %s failed in %s with SQLState %s: %s"
            .formatted(config.name(), call, diagnosis.state(), message);
    DatabaseFault fault = new DatabaseFault(0, false, message);
    return diagnosis.state().matches("08...|57P0.")
        ? new FloeException(
            ErrorCode.CONNECTION_LOST,
            problem,
            "Run the statement again once the server is up",
            fault)
        : new FloeException(
            ErrorCode.SOURCE_FAILED,
            problem,
            diagnosis.state().matches("0700[12]")
                ? "ODBC takes a ? outside quotes for a parameter. In place of an operator that has one, use its function, such as jsonb_exists"
                : "Correct the cause in the source, then run the statement again",
            fault);
  }
}
