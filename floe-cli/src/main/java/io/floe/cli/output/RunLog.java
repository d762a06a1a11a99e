package io.floe.cli.output;

/** Logs the events of one run. It is called from one thread. */
public interface RunLog {
  void started();

  /** Called about once a second. */
  void progress(Progress progress);

  default void endProgress() {}

  void warning(Notice warning);

  void finished(RunResult result);
}
