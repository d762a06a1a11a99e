package io.floe.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** A name or a query in a draft reads back as it was. */
class YamlTextTest {
  private static void assertReadsBack(String text) {
    String written = YamlText.of(text);
    assertThat(written).doesNotContainPattern("\\v");
    assertThat(new Yaml().<Object>load("{ v: " + written + " }")).isEqualTo(Map.of("v", text));
    assertThat(new Yaml().<Object>load("v: " + written + "  # note")).isEqualTo(Map.of("v", text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "null",
        "NULL",
        "~",
        "No",
        "on",
        "007",
        "1.5",
        "1e3",
        "0x1F",
        "1_000",
        "2024-01-31",
        ".inf",
        "<<",
        "=",
        "- a",
        "a: b",
        "a #b",
        "*a",
        "é😀"
      })
  void aTextThatLooksLikeYamlStaysText(String text) {
    assertReadsBack(text);
  }

  @Property(seed = "1", tries = 2000)
  void anyTextReadsBack(@ForAll("texts") String text) {
    assertReadsBack(text);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.strings()
        .withChars("a1 \t\r\n\0\u0085\u2028\ufeffé'\"\\,:#-?[]}&*!|>%@`.")
        .ofMaxLength(6);
  }

  @Test
  void aQueryKeepsItsOwnQuotes() {
    assertThat(YamlText.of("SELECT \"a\", \"b\" FROM t")).isEqualTo("'SELECT \"a\", \"b\" FROM t'");
    assertThat(YamlText.of("order_id")).isEqualTo("order_id");
  }
}
