package io.floe.sql.parse;

import io.floe.type.Column;
import java.util.List;

/**
 * The signature of a procedure in the schema {@code floe}, as the parser and JDBC's metadata need
 * it.
 *
 * @param remarks one sentence for a client's schema browser
 * @param results the columns of its rows; none if it returns an update count
 */
public record Signature(
    String name, String remarks, List<Column> parameters, List<Column> results, Effect effect) {
  /** The strongest side effect that a call can have. */
  public enum Effect {
    READS,
    /** A read-only connection refuses it. */
    WRITES,
    /** It also is a run, and so takes {@code floe.run_id} and {@code floe.load_key}. */
    LOADS
  }
}
