package io.floe.ledger;

import com.google.common.collect.AbstractIterator;

/** Streams stored rejects in the order of their rows. */
public abstract class RejectReader extends AbstractIterator<StoredReject> implements AutoCloseable {
  @Override
  public abstract void close();
}
