package io.floe.ledger.clickhouse;

/** A kind of entry. Its keys all have one prefix, which is part of the stored format. */
enum Kind {
  LEASE("live/lease/"),
  TURN("live/turn/"),
  INTENT("live/intent/"),
  STAGING("live/staging/"),
  RUN("run/"),
  RECORD("record/"),
  LOAD_KEY("load_key/"),
  WATERMARK("watermark/"),
  OUTSTANDING("outstanding/"),
  IMPORTED("imported/");

  /**
   * Of those that last only while a statement runs, or until what it left is settled. They are few.
   */
  static final String LIVE = "live/";

  private final String prefix;

  Kind(String prefix) {
    this.prefix = prefix;
  }

  String prefix() {
    return prefix;
  }

  String key(String... names) {
    return prefix + String.join("/", names);
  }

  boolean has(String key) {
    return key.startsWith(prefix);
  }
}
