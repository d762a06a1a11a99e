package io.floe.sql.procedure.diagnose;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.Optional;

/**
 * The result of checking one connection or entity.
 *
 * @param remedy of a subject that is ok, advice; empty if there is nothing to do
 */
record Finding(Optional<ErrorCode> failure, String detail, String remedy) {
  static Finding fine(String detail) {
    return new Finding(Optional.empty(), detail, "");
  }

  static Finding failed(FloeException failure) {
    return new Finding(
        Optional.of(failure.code()),
        failure.code().label() + ": " + failure.problem(),
        failure.remedy());
  }

  boolean ok() {
    return failure.isEmpty();
  }

  /** With something that stops no load. */
  Finding noting(String fact, String advice) {
    return new Finding(failure, detail + " " + fact, (remedy + " " + advice).strip());
  }
}
