package io.floe.ledger.file;

import com.google.common.collect.Iterators;
import io.floe.ledger.OutstandingLog;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RunRecord;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import io.floe.ledger.TargetId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/**
 * A folder for each entity and table. A part is a file of rejects, and a file that describes it,
 * which is written last and removed first.
 */
record OutstandingFiles(FileLedger ledger) implements OutstandingLog {
  @Override
  public List<List<Part>> all() {
    return PrivateFiles.list(root()).stream()
        .sorted()
        .flatMap(folder -> OutstandingRejects.byServer(partsIn(folder)).stream())
        .toList();
  }

  @Override
  public List<Part> partsOf(TargetId target, String entity) {
    return partsIn(folderOf(target.table(), entity)).stream()
        .filter(part -> part.targetId().isSameAs(target))
        .toList();
  }

  @Override
  public Part add(RunRecord run, TargetId target) {
    Part part = Part.of(run, target);
    try {
      PrivateFiles.createFolders(folderOf(part.table(), part.entity()));
      PrivateFiles.replace(
          rejectsOf(part),
          true,
          out -> Files.copy(ledger.folderOf(run).resolve(FileLedger.REJECTS), out));
    } catch (IOException e) {
      throw FileLedger.failure("write", rejectsOf(part), e);
    }
    JsonFiles.writeDurably(fileOf(part, ".json"), part);
    return part;
  }

  @Override
  public RejectReader read(Part part) {
    return new RejectFileReader(rejectsOf(part));
  }

  @Override
  public void retain(Part part, Predicate<StoredReject> stays) {
    try {
      PrivateFiles.replace(
          rejectsOf(part),
          true,
          out -> {
            try (RejectReader rejects = read(part)) {
              for (Iterator<StoredReject> kept = Iterators.filter(rejects, stays::test);
                  kept.hasNext(); ) {
                out.write(StoredJson.MAPPER.writeValueAsBytes(kept.next()));
                out.write('\n');
              }
            }
          });
      if (Files.size(rejectsOf(part)) == 0) {
        remove(part);
      }
    } catch (IOException e) {
      throw FileLedger.failure("write", rejectsOf(part), e);
    }
  }

  @Override
  public void remove(Part part) {
    for (Path file : List.of(fileOf(part, ".json"), rejectsOf(part))) {
      try {
        BusyFiles.patiently(file, () -> Files.deleteIfExists(file));
      } catch (IOException e) {
        throw FileLedger.failure("write", file, e);
      }
    }
  }

  private static List<Part> partsIn(Path folder) {
    return JsonFiles.readAll(folder, Part.class).values().stream()
        .sorted(Comparator.comparing(Part::addedAt))
        .toList();
  }

  private Path root() {
    return ledger.root().resolve("outstanding");
  }

  private Path folderOf(String table, String entity) {
    return root().resolve(StoredJson.digest(table, entity));
  }

  private Path rejectsOf(Part part) {
    return fileOf(part, ".jsonl");
  }

  private Path fileOf(Part part, String extension) {
    return folderOf(part.table(), part.entity()).resolve(part.id() + extension);
  }
}
