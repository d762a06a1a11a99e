package io.floe.batch;

import com.google.common.base.Throwables;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.Serializable;
import java.sql.SQLWarning;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;

/** The memory budget and the cancellation that all stages of one running statement share. */
public final class Execution implements AutoCloseable {
  private static final long MOST_BATCH_BYTES = 16 << 20;

  /** Enough for the queues, a batch in each stage, and Arrow's rounding to powers of two. */
  private static final int BATCHES_PER_BUDGET = 64;

  private final Cancellation cancellation;
  private final BufferAllocator allocator;
  private final int batchRows;
  private final long batchBytes;
  private final Consumer<SQLWarning> warnings;
  private final AtomicLong heapBytes = new AtomicLong();
  private final AtomicInteger holders;

  private final Optional<Execution> owner;
  private volatile boolean isLoad;

  /** What its batches are held to, for a process that makes them in its place. */
  public record Limits(long memory, int batchRows, long batchBytes) implements Serializable {}

  /** An execution that discards its warnings. */
  public Execution(Cancellation cancellation, long memoryLimit, int batchRows) {
    this(cancellation, memoryLimit, batchRows, warning -> {});
  }

  public Execution(
      Cancellation cancellation, long memoryLimit, int batchRows, Consumer<SQLWarning> warnings) {
    this(
        cancellation,
        new Limits(
            memoryLimit, batchRows, Math.min(MOST_BATCH_BYTES, memoryLimit / BATCHES_PER_BUDGET)),
        warnings);
  }

  public Execution(Cancellation cancellation, Limits limits, Consumer<SQLWarning> warnings) {
    this.warnings = warnings;
    this.cancellation = cancellation;
    this.allocator = new RootAllocator(limits.memory);
    this.holders = new AtomicInteger(1);
    this.batchRows = limits.batchRows;
    this.batchBytes = limits.batchBytes;
    this.owner = Optional.empty();
  }

  private Execution(Execution whole, BufferAllocator part, int loads) {
    this.warnings = whole.warnings;
    this.cancellation = whole.cancellation.child();
    this.allocator = part;
    this.holders = new AtomicInteger(1);
    this.batchRows = whole.batchRows;
    this.batchBytes = whole.batchBytes / Math.max(1, loads / 2);
    this.owner = Optional.of(whole.retain());
  }

  private Execution(Execution whole, int readers) {
    this.warnings = whole.warnings;
    this.cancellation = whole.cancellation.child();
    this.allocator = whole.allocator;
    this.holders = whole.holders;
    this.isLoad = whole.isLoad;
    this.batchRows = whole.batchRows;
    this.batchBytes = whole.batchBytes / Math.max(1, readers / 2);
    this.owner = Optional.empty();
  }

  /**
   * An execution for that many parallel readers, which can be cancelled without cancelling the
   * statement. It shares this one's budget, and is not closed.
   */
  public Execution sharedAmong(int readers) {
    return new Execution(this, readers);
  }

  /**
   * An execution for one of that many loads that run at once. It draws on this one's budget, fails
   * alone, and is closed.
   */
  public Execution oneOf(int loads) {
    return new Execution(this, allocator.newChildAllocator("load", 0, allocator.getLimit()), loads);
  }

  public Limits limits() {
    return new Limits(allocator.getLimit(), batchRows, batchBytes);
  }

  /** Says that the rows which are read from now on are for a target. */
  public void startLoad() {
    isLoad = true;
  }

  public boolean isLoad() {
    return isLoad;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  public BufferAllocator allocator() {
    return allocator;
  }

  public void warn(SQLWarning warning) {
    warnings.accept(warning);
  }

  /** A batch ends at this many rows. */
  public int batchRows() {
    return batchRows;
  }

  /** A batch ends with the row that takes it past this many bytes. */
  public long batchBytes() {
    return batchBytes;
  }

  /** Charges rows that a local operator keeps on the heap, of which it may have half. */
  public void chargeHeap(long bytes) {
    long held = heapBytes.addAndGet(bytes);
    if (held > Runtime.getRuntime().maxMemory() / 2) {
      throw new FloeException(
          ErrorCode.MEMORY_LIMIT,
          "A local sort, join or grouping needs more than half of the JVM's heap, which caps"
              + " floe.memory_limit",
          "Filter or limit the rows, put the smaller table of a join on its right, do this step with floe.native_query, or raise -Xmx");
    }
    if (held + allocator.getAllocatedMemory() > allocator.getLimit()) {
      throw overLimit();
    }
  }

  /** Turns any failure of a stage into the exception to report. */
  public FloeException explain(Throwable thrown) {
    boolean outOfBudget =
        Throwables.getCausalChain(thrown).stream().anyMatch(OutOfMemoryException.class::isInstance);
    return cancellation.explain(outOfBudget ? overLimit() : FloeException.from(thrown));
  }

  /** Keeps the memory for a call that may outlive the statement, until one more {@link #close}. */
  public Execution retain() {
    holders.incrementAndGet();
    return this;
  }

  /** Throws if a buffer was leaked. */
  @Override
  public void close() {
    if (holders.decrementAndGet() == 0) {
      try (Cleanup all = new Cleanup()) {
        owner.ifPresent(all::own);
        all.own(allocator);
      }
    }
  }

  private FloeException overLimit() {
    return new FloeException(
        ErrorCode.MEMORY_LIMIT,
        "The statement's batches, keys and local operators need more than floe.memory_limit, which"
            + " is "
            + (allocator.getLimit() >> 20)
            + " MiB",
        "Raise it with SET floe.memory_limit, or read fewer rows");
  }
}
