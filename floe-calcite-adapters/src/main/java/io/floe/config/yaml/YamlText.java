package io.floe.config.yaml;

import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Writes a text so that a configuration reads it back as it is. */
public final class YamlText {
  private static final Pattern PLAIN =
      Pattern.compile("(?i)(?!(null|true|false|yes|no|on|off)$)[a-z_]\\w*");

  private YamlText() {}

  /** On one line, and fit for a flow mapping. */
  public static String of(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    DumperOptions style = new DumperOptions();
    style.setSplitLines(false);
    style.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    style.setDefaultScalarStyle(
        text.matches("[^\\v]*")
            ? DumperOptions.ScalarStyle.SINGLE_QUOTED
            : DumperOptions.ScalarStyle.DOUBLE_QUOTED);
    return new Yaml(style).dump(Variables.escape(text)).strip();
  }
}
