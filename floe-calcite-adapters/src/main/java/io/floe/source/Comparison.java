package io.floe.source;

/** A comparison's operator. */
public enum Comparison {
  EQUALS("="),
  NOT_EQUALS("<>"),
  LESS_THAN("<"),
  LESS_THAN_OR_EQUAL("<="),
  GREATER_THAN(">"),
  GREATER_THAN_OR_EQUAL(">=");

  private final String symbol;

  Comparison(String symbol) {
    this.symbol = symbol;
  }

  public boolean orders() {
    return this != EQUALS && this != NOT_EQUALS;
  }

  public String of(String left, String right) {
    return left + " " + symbol + " " + right;
  }
}
