package io.floe.config.yaml;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.util.StringQuotingChecker;
import io.floe.config.yaml.tree.Variables;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Quotes and escapes a string as YAML, so that the configuration reader gives it back unchanged.
 */
public final class YamlText {
  private static final YAMLMapper YAML = mapper();

  private YamlText() {}

  /** On one line, and fit for a flow mapping. */
  public static String of(String text) {
    try {
      // Inside a flow list, commas and brackets are quoted too.
      String list = YAML.writeValueAsString(List.of(Variables.escape(text))).strip();
      return list.substring(1, list.length() - 1);
    } catch (JacksonException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static YAMLMapper mapper() {
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(DumperOptions.FlowStyle.FLOW);
    style.setSplitLines(false);
    return new YAMLMapper(
        YAMLFactory.builder()
            .dumperOptions(style)
            .stringQuotingChecker(new DoubleQuotes())
            .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .build());
  }

  /**
   * Double quotes go around a line break, and around what would read as a number or the like. Any
   * other text that needs quotes gets single ones, in which a query's own stay readable.
   */
  private static final class DoubleQuotes extends StringQuotingChecker.Default {
    private static final long serialVersionUID = 1;
    private static final Resolver TYPES = new Resolver();
    private static final Pattern LINE_BREAK = Pattern.compile("\\v");

    @Override
    protected boolean valueHasQuotableChar(String text) {
      return LINE_BREAK.matcher(text).find()
          || !TYPES.resolve(NodeId.scalar, text, true).equals(Tag.STR);
    }
  }
}
