package io.floe.sandbox.proxy;

/** What a proxy does to one request. */
public enum Fault {
  NONE,
  /** Hangs up after half of the request's body has reached the server. */
  CUT_BODY,
  /** Hangs up once the server has answered in full. */
  LOST_REPLY,
  /** Hangs up before the last bytes of the answer. */
  CUT_REPLY,
  /** Answers 503, and the server sees nothing. */
  UNAVAILABLE,
  /** Answers 503 in place of the server's full answer. */
  UNAVAILABLE_AFTERWARDS,
  /** Holds the request until the client has given up, and passes it on after that. */
  STALL,
  /** Answers 401, and the server sees nothing. */
  UNAUTHORIZED,
  /** The same with 403. */
  FORBIDDEN,
  /** The same with 413. */
  TOO_LARGE;

  boolean reachesServer() {
    return this != UNAVAILABLE && compareTo(UNAUTHORIZED) < 0;
  }
}
