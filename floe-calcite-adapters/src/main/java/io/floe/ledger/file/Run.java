package io.floe.ledger.file;

import static java.util.Objects.requireNonNull;

import io.floe.config.FloeConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One statement's run, of one entity or several. Nothing is stored until its first entity starts.
 */
public final class Run implements AutoCloseable {
  private final RunStore store;
  private final FloeConfig config;
  private final String id;
  private final String leaseName = UUID.randomUUID().toString();
  private final List<RunRecord> ended = new ArrayList<>();
  private @Nullable LeaseFile lease;
  private boolean leftSomething;

  /** With no id, it is the start in UTC and a random suffix. */
  public Run(RunStore store, FloeConfig config, Optional<String> id) {
    this.store = store;
    this.config = config;
    this.id =
        id.orElseGet(
            () ->
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace(':', '-')
                    + "-"
                    + leaseName.substring(0, 8));
    if (Files.exists(store.folderOf(this.id))) {
      throw idTaken();
    }
  }

  public String id() {
    return id;
  }

  public String leaseName() {
    return leaseName;
  }

  public RunStore store() {
    return store;
  }

  public FloeConfig config() {
    return config;
  }

  /** The entities that have ended, whether or not that could be stored. */
  public List<RunRecord> records() {
    return List.copyOf(ended);
  }

  public RunWriter open(RunRecord record) {
    try {
      if (lease == null) {
        PrivateFiles.createFolders(store.root());
        claimId();
        lease = new LeaseFile(store.root(), leaseName);
      }
      return new RunWriter(store.folderOf(record));
    } catch (IOException e) {
      throw RunStore.failure("write", store.root(), e);
    }
  }

  /** Stores, as JSON, something that a later load must remove if this one does not. */
  public void noteLeftover(Object leftover) {
    try {
      requireNonNull(lease).note(leftover);
    } catch (IOException e) {
      throw RunStore.failure("write", store.root(), e);
    }
  }

  /** Says that what it noted may still exist when it ends. */
  public void keepLeftovers() {
    leftSomething = true;
  }

  public void ended(RunRecord record) {
    ended.add(record);
  }

  /** Writes the summary, and gives up the lease. */
  @Override
  public void close() {
    LeaseFile held = lease;
    lease = null;
    if (held == null) {
      return;
    }
    try {
      try {
        PrivateFiles.writeJson(
            store.folderOf(id).resolve(RunSummary.FILE),
            false,
            RunSummary.of(config, store, ended));
      } finally {
        held.end(leftSomething);
      }
    } catch (IOException e) {
      throw RunStore.failure("write", store.root(), e);
    }
  }

  private void claimId() throws IOException {
    try {
      PrivateFiles.createNewFolder(store.folderOf(id));
    } catch (FileAlreadyExistsException e) {
      throw idTaken();
    }
  }

  private FloeException idTaken() {
    return new FloeException(
        ErrorCode.RUN_ID_TAKEN,
        "The run id " + id + " is already on record",
        "Choose another, or leave floe.run_id out; floe.load_key is what makes a load happen once");
  }
}
