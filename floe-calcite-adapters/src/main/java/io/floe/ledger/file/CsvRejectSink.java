package io.floe.ledger.file;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.google.common.collect.ImmutableMap;
import io.floe.batch.Violation;
import io.floe.config.Entity;
import io.floe.config.ErrorFormat;
import io.floe.config.FloeConfig;
import io.floe.config.Sink;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.RejectReader;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** The files of a CSV {@code sink.rejected}, in Floe's layout. Each appears whole or not at all. */
public final class CsvRejectSink {
  private static final CsvFactory CSV =
      CsvFactory.builder()
          .enable(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[-=+@＝＋－＠]");
  private static final Pattern NUMBER =
      Pattern.compile("[-+](\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

  private final Path folder;
  private final String entity;
  private final ErrorFormat format;

  private CsvRejectSink(FloeConfig config, Entity entity, Sink.Csv sink) {
    this.entity = FileLedger.fileName(entity.name());
    // Else one entity's overwrite would remove the other's files.
    this.folder = config.sharesRejects(entity) ? sink.folder().resolve(this.entity) : sink.folder();
    this.format = config.errorFormat();
  }

  /** Absent unless the entity's rejects go to files. */
  public static Optional<CsvRejectSink> of(FloeConfig config, Entity entity) {
    return entity
        .sink()
        .rejected()
        .filter(Sink.Csv.class::isInstance)
        .map(sink -> new CsvRejectSink(config, entity, (Sink.Csv) sink));
  }

  public void checkWritable() {
    try {
      PrivateFiles.checkWritable(folder);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** There is at least one row. Every value is quoted, so an empty cell is NULL. */
  public Path writePart(RejectReader rows) {
    return write(
        "part-" + UUID.randomUUID() + ".csv",
        out -> {
          try (CsvGenerator csv = CSV.createGenerator(out)) {
            writeRow(
                csv,
                requireNonNull(rows.peek()).rowData().keySet(),
                "__floe_row_index",
                "__floe_errors");
            while (rows.hasNext()) {
              StoredReject row = requireNonNull(rows.next());
              writeRow(
                  csv,
                  row.rowData().values(),
                  String.valueOf(row.rowIndex()),
                  StoredJson.text(errors(row)));
            }
          }
        });
  }

  /** While another program holds the last load's file, this one's keeps a name of its own. */
  public Path writeErrors(RejectReader rows) {
    Path written = writeErrors(rows, entity + "_reject_errors-" + UUID.randomUUID() + ".json");
    Path usual = folder.resolve(entity + "_reject_errors.json");
    try {
      return BusyFiles.unlessBusy(usual, () -> PrivateFiles.move(written, usual)) ? usual : written;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Path writeErrors(RejectReader rows, String name) {
    return write(
        name,
        out -> {
          try (SequenceWriter array =
              StoredJson.MAPPER
                  .writer()
                  .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                  .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                  .writeValuesAsArray(out)) {
            while (rows.hasNext()) {
              StoredReject row = requireNonNull(rows.next());
              array.write(ImmutableMap.of("row_index", row.rowIndex(), "errors", errors(row)));
            }
          }
        });
  }

  /** Makes a part the only one, once its overwrite is published. */
  public Path replaceEarlierParts(Path part) {
    try {
      for (Path other : PrivateFiles.list(folder)) {
        if (!other.equals(part)
            && other.getFileName().toString().matches("part-([0-9a-f-]{36}|\\d{5})\\.csv")) {
          BusyFiles.patiently(other, () -> Files.deleteIfExists(other));
        }
      }
      return PrivateFiles.move(part, folder.resolve("part-00000.csv"));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** As in Floe, every format gives a JSON value: a list or a string. */
  private Object errors(StoredReject row) {
    return switch (format) {
      case JSON -> row.errors();
      case CSV -> row.errors().stream().map(CsvRejectSink::asCsv).collect(joining("\n"));
      case TEXT -> row.errors().stream().map(CsvRejectSink::asText).collect(joining("; "));
    };
  }

  private static String asCsv(Violation error) {
    return Stream.of(error.rule(), nullToEmpty(error.column()), error.source(), error.message())
        .filter(Objects::nonNull)
        .map(StringEscapeUtils::escapeCsv)
        .collect(joining(","));
  }

  private static String asText(Violation error) {
    String source = error.source() == null ? "" : " source=" + error.source();
    return error.rule() + ":" + nullToEmpty(error.column()) + source + " " + error.message();
  }

  private static void writeRow(
      CsvGenerator csv, Collection<@Nullable String> values, String index, String errors)
      throws IOException {
    csv.writeStartArray();
    for (String value : values) {
      if (value == null) {
        // writeNull would leave out the cell.
        csv.writeRawValue("");
      } else {
        csv.writeString(
            FORMULA.matcher(value).lookingAt() && !NUMBER.matcher(value).matches()
                ? "'" + value
                : value);
      }
    }
    csv.writeString(index);
    csv.writeString(errors);
    csv.writeEndArray();
  }

  private Path write(String name, PrivateFiles.Content content) {
    try {
      PrivateFiles.createFolders(folder);
      PrivateFiles.replace(folder.resolve(name), true, content);
      return folder.resolve(name);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private FloeException failure(IOException cause) {
    return new FloeException(
        ErrorCode.REPORT_FAILED,
        "Could not write the rejected rows to " + folder + ": " + cause,
        "Check that sink.rejected.path is a folder that this user can write, with space left");
  }
}
