package io.floe.source.odbc;

import com.sun.jna.Platform;
import io.floe.config.ConnectionConfig;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.error.Spelling;
import io.floe.source.driver.LoginFailure;
import io.floe.source.driver.SourceErrors;
import io.floe.source.driver.VendorList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns ODBC's diagnostics into coded errors that name the connection and hold no secret. */
record OdbcErrors(ConnectionConfig.Odbc config, Redactor redactor, VendorList vendors) {
  private static final Pattern UNLOADED = Pattern.compile("Can't open lib '(.+)'");

  /** Read as UTF-16, the message of a driver whose wide text is UTF-32 ends after one character. */
  static final DatabaseFault WRONG_WIDTH = new DatabaseFault(-1, false, "");

  FloeException ofConnect(OdbcHandle.Diagnosis diagnosis, DriverRegistry registry) {
    String problem =
        "The connection %s could not be opened with %s: "
            .formatted(config.name(), config.connectionString());
    Matcher unloaded = UNLOADED.matcher(diagnosis.text());
    boolean isUnloaded = unloaded.find();
    Optional<String> reason =
        isUnloaded ? DriverRegistry.loadFailure(unloaded.group(1)) : Optional.empty();
    if (reason.isPresent()) {
      return new FloeException(
          ErrorCode.NO_ODBC_DRIVER,
          problem + "its library does not load: " + redactor.redact(reason.get()),
          "Install what it lacks, or its build for this JVM's architecture. If it needs libraries of its own, name them in the connection's environment, as LD_LIBRARY_PATH or LD_PRELOAD");
    }
    if (diagnosis.text().length() == 1) {
      return new FloeException(
          ErrorCode.CONNECTION_FAILED,
          problem + "its driver's wide text is not UTF-16",
          "Set the driver to UTF-16, or use its ANSI build",
          WRONG_WIDTH);
    }
    problem += redactor.redact(diagnosis.text());
    if (diagnosis.state().equals("IM014")) {
      return new FloeException(
          ErrorCode.NO_ODBC_DRIVER,
          problem,
          "The DSN or its driver is a 32-bit one, which a 64-bit JVM cannot load. Install the 64-bit driver, and define the DSN in ODBC Data Sources (64-bit)");
    }
    return diagnosis.state().matches("IM00[23]") || isUnloaded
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
          ? "The driver is registered, but its library does not load. Install it again for this JVM's architecture, or correct its path in "
              + placeOf("odbcinst.ini")
          : "Install the ODBC driver, or correct Driver in connection_string. "
              + offer(driver.get(), "drivers", drivers);
    }
    String name = config.connectionString().get("DSN").orElse("");
    List<String> names = registry.dataSources();
    return names.stream().anyMatch(name::equalsIgnoreCase)
        ? "The DSN exists, but its driver does not load. Install it, or correct the DSN's Driver in "
            + placeOf("odbc.ini")
            + ". "
            + offer("", "drivers", drivers)
        : "Correct DSN in connection_string, or define it in "
            + placeOf("odbc.ini")
            + " for the user that runs this. "
            + offer(name, "DSNs", names);
  }

  private static String offer(String written, String kind, List<String> known) {
    return Spelling.nearest(written, known).map(near -> "Did you mean " + near + "? ").orElse("")
        + "Registered "
        + kind
        + ": "
        + (known.isEmpty() ? "none" : String.join(", ", known))
        + (Platform.isWindows()
            ? ". 32-bit ones are not listed, since a 64-bit JVM cannot load them"
            : "");
  }

  private static String placeOf(String file) {
    return Platform.isWindows() ? "ODBC Data Sources (64-bit)" : file;
  }
}
