package io.floe.load;

/** The fault trials of targets on one server. */
class ServerTrialsTest extends FaultTrials {
  @Override
  boolean includes(WriteCase load) {
    return !load.isSharded() && !load.isReplicated();
  }
}
