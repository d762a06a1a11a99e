package io.floe.config;

/** Floe's {@code report.formatter}: how a row's errors are written in the files of a CSV sink. */
public enum ErrorFormat {
  JSON,
  CSV,
  TEXT
}
