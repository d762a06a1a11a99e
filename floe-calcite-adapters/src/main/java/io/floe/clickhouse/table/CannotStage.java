package io.floe.clickhouse.table;

/**
 * Says why a table cannot be staged, and what would mend that. It ends the planning of a staged
 * publication.
 */
public final class CannotStage extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String remedy;

  /** The reason goes after "since". */
  public CannotStage(String reason, String remedy) {
    super(reason);
    this.remedy = remedy;
  }

  public String remedy() {
    return remedy;
  }
}
