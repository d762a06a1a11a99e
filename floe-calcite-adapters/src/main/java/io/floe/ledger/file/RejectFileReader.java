package io.floe.ledger.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectReader;
import com.google.common.io.ByteStreams;
import io.floe.ledger.RejectReader;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Streams one run's rejects from disk. */
public final class RejectFileReader extends RejectReader {
  private static final ObjectReader LINE = StoredJson.MAPPER.readerFor(StoredReject.class);

  private final Path file;
  private final BufferedReader lines;

  RejectFileReader(Path file) {
    this.file = file;
    try {
      // As Latin-1, since a line that is still being written may end inside a character.
      this.lines = new BufferedReader(new InputStreamReader(soFar(file), ISO_8859_1));
    } catch (IOException e) {
      throw FileLedger.failure("read", file, e);
    }
  }

  @Override
  protected @Nullable StoredReject computeNext() {
    try {
      String line = lines.readLine();
      return line == null ? endOfData() : parse(line);
    } catch (IOException e) {
      throw FileLedger.failure("read", file, e);
    }
  }

  @Override
  public void close() {
    try {
      lines.close();
    } catch (IOException e) {
      throw FileLedger.failure("read", file, e);
    }
  }

  /** A run with no rejects, or one that has just been purged, has no file. */
  private static InputStream soFar(Path file) throws IOException {
    try {
      long size = Files.size(file);
      return ByteStreams.limit(Files.newInputStream(file), size);
    } catch (NoSuchFileException e) {
      return InputStream.nullInputStream();
    }
  }

  private @Nullable StoredReject parse(String line) throws IOException {
    try {
      StoredReject reject = LINE.readValue(line.getBytes(ISO_8859_1));
      StoredJson.checkVersion(file, reject.formatVersion());
      return reject;
    } catch (JacksonException e) {
      // Only the last line may be unfinished: its writer is still running, or was killed.
      if (lines.readLine() != null) {
        throw e;
      }
      return endOfData();
    }
  }
}
