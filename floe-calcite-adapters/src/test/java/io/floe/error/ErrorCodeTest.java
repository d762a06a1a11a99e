package io.floe.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ErrorCodeTest {
  @Test
  void theManualListsEveryCodeWithItsStateCauseAndRemedy() throws IOException {
    List<String> listed =
        Pattern.compile("(?m)^\\| (\\d{4} \\| \\w{5}) \\| [^|]+ \\| [^|]+ \\|$")
            .matcher(Files.readString(Path.of("../docs/errors.md")))
            .results()
            .map(row -> row.group(1))
            .toList();

    assertThat(listed)
        .isEqualTo(
            Arrays.stream(ErrorCode.values())
                .map(code -> code.number() + " | " + code.sqlState())
                .toList());
  }
}
