package io.floe.load;

/** The fault trials of targets on two shards, and of the protocol for replicated ones. */
class ClusterTrialsTest extends FaultTrials {
  @Override
  boolean includes(WriteCase load) {
    return load.isSharded() || load.isReplicated();
  }
}
