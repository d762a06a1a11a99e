package io.floe.ledger;

/** A {@link WatermarkState} as it is stored. No field is renamed or removed. */
public record StoredWatermark(
    int formatVersion, String table, String entity, WatermarkState state) {
  public StoredWatermark(TargetId target, String entity, WatermarkState state) {
    this(StoredJson.FORMAT_VERSION, target.table(), entity, state);
  }

  /** The name under which it is stored. */
  public static String idOf(TargetId target, String entity) {
    return StoredJson.digest(target.databaseUuid().orElse(target.url()), target.table(), entity);
  }

  /**
   * Format 1 keeps the time and the run of an entity's last snapshot as the watermark of this name.
   */
  static String ofSnapshots(String entity) {
    return "snapshot of " + entity;
  }
}
