package io.floe.cli;

/** Tells of one run, from one thread. */
interface RunLog {
  void started();

  /** Called about once a second. */
  void progress(Progress progress);

  default void endProgress() {}

  void warning(Notice warning);

  void finished(RunResult result);
}
