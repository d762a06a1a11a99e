package io.floe.config.option;

/** What an overwrite replaces. */
public enum OverwriteScope {
  TABLE,
  PARTITIONS
}
