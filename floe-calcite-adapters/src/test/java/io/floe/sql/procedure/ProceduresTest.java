package io.floe.sql.procedure;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.CommandParser;
import io.floe.sql.parse.Signature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The list of procedures is what the parser accepts and what the manual describes. */
class ProceduresTest {
  @Test
  void theManualDescribesEachAndNoOther() throws IOException {
    List<String> described =
        Pattern.compile("(?m)^\\| `CALL floe\\.(\\w+)")
            .matcher(Files.readString(Path.of("../docs/sql.md")))
            .results()
            .map(row -> row.group(1))
            .toList();

    assertThat(described)
        .containsExactlyInAnyOrderElementsOf(
            Lists.transform(Procedures.signatures(), Signature::name));
  }

  @ParameterizedTest
  @CsvSource({
    "run, true, true",
    "replay, true, true",
    "verify, true, true",
    "purge, false, true",
    "native_execute, false, true",
    "refresh, false, false",
    "diagnose, true, false",
    "draft_contract, true, false"
  })
  void theParserKnowsWhatACallDoes(String name, boolean returnsRows, boolean writes) {
    Command call = CommandParser.parse("CALL floe." + name + "()", Procedures::signatures);

    assertThat(call.returnsRows()).isEqualTo(returnsRows);
    assertThat(call.writes()).isEqualTo(writes);
  }
}
