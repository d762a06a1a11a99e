package io.floe.source.odbc;

import io.floe.config.ConnectionConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.error.Spelling;
import io.floe.source.driver.LoginFailure;
import io.floe.source.driver.SourceErrors;
import io.floe.source.driver.VendorList;
import java.util.List;
import java.util.Optional;

/** Turns ODBC's diagnostics into coded errors that name the connection and hold no secret. */
record OdbcErrors(ConnectionConfig.Odbc config, Redactor redactor, VendorList vendors) {
  FloeException ofConnect(OdbcHandle.Diagnosis diagnosis, DriverRegistry registry) {
    String problem =
        "The connection %s could not be opened with %s: %s"
            .formatted(config.name(), config.connectionString(), redactor.redact(diagnosis.text()));
    return diagnosis.state().matches("IM00[23]") || diagnosis.text().contains("Can't open lib")
        ? new FloeException(ErrorCode.NO_ODBC_DRIVER, problem, toFindTheDriver(registry))
        : LoginFailure.of(diagnosis.state(), diagnosis.text(), vendors)
            .toException(problem, "connection_string");
  }

  FloeException ofCall(String call, OdbcHandle.Diagnosis diagnosis) {
    return SourceErrors.ofCall(
        "The connection %s failed in %s".formatted(config.name(), call),
        diagnosis.state(),
        redactor.redact(diagnosis.text()));
  }

  private String toFindTheDriver(DriverRegistry registry) {
    Optional<String> driver = config.connectionString().get("Driver");
    List<String> drivers = registry.drivers();
    if (driver.isPresent()) {
      return drivers.stream().anyMatch(driver.get()::equalsIgnoreCase)
          ? "The driver is registered, but its library does not load. Install it again for this JVM's architecture, or correct its path in odbcinst.ini"
          : "Install the ODBC driver, or correct Driver in connection_string. "
              + offer(driver.get(), "drivers", drivers);
    }
    String name = config.connectionString().get("DSN").orElse("");
    List<String> names = registry.dataSources();
    return names.stream().anyMatch(name::equalsIgnoreCase)
        ? "The DSN exists, but its driver does not load. Install it, or correct the DSN's Driver in odbc.ini. "
            + offer("", "drivers", drivers)
        : "Correct DSN in connection_string, or define it in odbc.ini for the user that runs this. "
            + offer(name, "DSNs", names);
  }

  private static String offer(String written, String kind, List<String> known) {
    return Spelling.nearest(written, known).map(near -> "Did you mean " + near + "? ").orElse("")
        + "Registered "
        + kind
        + ": "
        + (known.isEmpty() ? "none" : String.join(", ", known));
  }
}
