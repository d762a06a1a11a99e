package io.floe.cli.output;

/** Tells of one run, from one thread. */
public interface RunLog {
  void started();

  /** Called about once a second. */
  void progress(Progress progress);

  default void endProgress() {}

  void warning(Notice warning);

  void finished(RunResult result);
}
