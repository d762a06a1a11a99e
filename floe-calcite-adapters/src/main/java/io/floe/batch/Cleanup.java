package io.floe.batch;

import io.floe.error.FloeException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Owns several resources and closes them newest first; later failures attach to the first. */
public final class Cleanup implements AutoCloseable {
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  public <R extends AutoCloseable> R own(R resource) {
    resources.push(resource);
    return resource;
  }

  /** Moves the resources to a new owner, once their set-up has succeeded. */
  public Cleanup handOver() {
    Cleanup heir = new Cleanup();
    heir.resources.addAll(resources);
    resources.clear();
    return heir;
  }

  @Override
  public void close() {
    FloeException first = null;
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        if (first == null) {
          first = FloeException.from(e);
        } else if (!first.equals(e)) {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
