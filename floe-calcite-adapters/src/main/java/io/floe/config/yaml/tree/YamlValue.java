package io.floe.config.yaml.tree;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.floe.config.option.Keywords;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** One value of a YAML file. It knows its line and key path, so every mistake can name them. */
public record YamlValue(YamlFile file, Variables variables, Node node, int line, String path) {
  public static YamlValue root(YamlFile file, Variables variables) {
    return new YamlValue(file, variables, file.root(), lineOf(file.root()), "");
  }

  public boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  /** As written, with no variable replaced. */
  public String literal() {
    if (!(node instanceof ScalarNode scalar) || node.getTag().isSecondary()) {
      throw invalid("expected a single value", "Put it in quotes if it starts with {, [ or !");
    }
    return scalar.getValue();
  }

  public String text() {
    String literal = literal();
    return node instanceof YamlEdits.Verbatim ? literal : located(() -> variables.expand(literal));
  }

  public String name() {
    String name = text();
    if (name.isBlank()) {
      throw invalid("the value is blank", "Give it a name");
    }
    return name;
  }

  public Path asPath() {
    if (name().strip().matches("(?s)[A-Za-z][A-Za-z0-9+.-]+://.*")) {
      throw unsupported(
          "a URL in place of a local path",
          "Give the path of a file or folder on this machine, such as a mounted volume");
    }
    if (name().matches("(?s)~([/\\\\].*)?")) {
      throw invalid(
          "a ~ stands for the home folder only in a shell",
          "Write ${HOME} in its place, or ./~ for a folder of that name");
    }
    try {
      return file.folder().resolve(name()).normalize();
    } catch (InvalidPathException e) {
      throw invalid(
          "not a valid path: " + e.getReason(), "Check it, and that the JVM's locale is UTF-8");
    }
  }

  public boolean flag() {
    return Keywords.parseFlag(text())
        .orElseThrow(() -> invalid("'" + text() + "' is not a boolean", "Use true or false"));
  }

  public long number(long least, long most) {
    Long number = Longs.tryParse(text().strip().replace("_", ""));
    if (number == null || number < least || number > most) {
      throw invalid(
          "'" + text() + "' is not valid", "Use a whole number from " + least + " to " + most);
    }
    return number;
  }

  /** A number from 0 to 1. */
  public BigDecimal ratio() {
    Double number = Doubles.tryParse(text());
    if (number == null || !(number >= 0 && number <= 1)) {
      throw invalid(
          "'" + text() + "' is not a ratio", "Use a number from 0 to 1, such as 0.05 for 5%");
    }
    return BigDecimal.valueOf(number);
  }

  public Duration duration() {
    Matcher written =
        Pattern.compile("(?i)(\\d{1,6}(?:\\.\\d+)?) *(ms|s|m|min|h|)").matcher(text().strip());
    long millis =
        !written.matches()
            ? 0
            : (long)
                (Double.parseDouble(written.group(1))
                    * switch (written.group(2).toLowerCase(Locale.ROOT)) {
                      case "ms" -> 1;
                      case "m", "min" -> 60_000;
                      case "h" -> 3_600_000;
                      default -> 1000;
                    });
    if (millis < 1 || millis > Duration.ofDays(7).toMillis()) {
      throw invalid(
          "'" + text() + "' is not a duration", "Write 500ms, 10s, 5m or 1h, up to a week");
    }
    return Duration.ofMillis(millis);
  }

  public ZoneId zone() {
    try {
      return ZoneId.of(Spelling.resolve(text(), ZoneId.getAvailableZoneIds()).orElse(text()))
          .normalized();
    } catch (DateTimeException e) {
      throw unknown("time zone", ZoneId.getAvailableZoneIds());
    }
  }

  /** Maps, lists and text as written, for a report to echo. */
  public Object plain() {
    if (node instanceof MappingNode) {
      return new LinkedHashMap<>(Maps.transformValues(entries(), YamlValue::plain));
    }
    return node instanceof SequenceNode
        ? list().stream().map(YamlValue::plain).toList()
        : literal();
  }

  public <E extends Enum<E>> E choice(Class<E> type) {
    return Keywords.parse(type, text()).orElseThrow(() -> unknown("value", Keywords.all(type)));
  }

  public List<YamlValue> list() {
    if (!(node instanceof SequenceNode sequence)) {
      throw invalid("expected a list", "Write [a, b], or start each item with a dash");
    }
    List<YamlValue> items = new ArrayList<>();
    for (Node item : sequence.getValue()) {
      items.add(child(item, lineOf(item), path + "[" + items.size() + "]"));
    }
    return items;
  }

  /** The items of a list, or a single value as a list of one. */
  public List<YamlValue> oneOrMore() {
    return node instanceof SequenceNode ? list() : List.of(this);
  }

  /** A mapping whose keys are the user's own names. */
  public Map<String, YamlValue> entries() {
    if (!(node instanceof MappingNode mapping)) {
      throw invalid("expected keys with values", "Write key: value, with a space after the colon");
    }
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    List<YamlValue> merged = new ArrayList<>();
    for (NodeTuple tuple : mapping.getValue()) {
      int keyLine = lineOf(tuple.getKeyNode());
      String key = child(tuple.getKeyNode(), keyLine, path).literal();
      if (tuple.getKeyNode().getTag().equals(Tag.MERGE)) {
        merged.addAll(child(tuple.getValueNode(), keyLine, path).oneOrMore());
        continue;
      }
      YamlValue value =
          child(tuple.getValueNode(), keyLine, path.isEmpty() ? key : path + "." + key);
      YamlValue earlier = entries.put(key, value);
      if (earlier != null) {
        throw value.invalid("duplicate key; it also stands on line " + earlier.line, "Keep one");
      }
    }
    merged.forEach(anchor -> anchor.entries().forEach(entries::putIfAbsent));
    return entries;
  }

  /** A mapping with fixed keys; any other is refused. */
  public YamlSection section(AllowedKeys keys) {
    Map<String, YamlValue> entries = entries();
    entries.forEach(keys::check);
    return new YamlSection(this, entries);
  }

  /** Runs a step, and adds this value's place to its failure. */
  public <T> T located(Supplier<T> step) {
    try {
      return step.get();
    } catch (FloeException e) {
      throw e.after("In " + place());
    }
  }

  public FloeException invalid(String problem, String remedy) {
    return new FloeException(ErrorCode.CONFIG_INVALID, place() + ": " + problem, remedy);
  }

  public FloeException unknown(String what, Collection<String> valid) {
    return invalid("unknown " + what + " '" + text() + "'", Spelling.suggest(text(), valid));
  }

  public FloeException unsupported(String feature, String remedy) {
    return FloeException.unsupported(place() + ": " + feature, remedy);
  }

  private YamlValue child(Node child, int childLine, String childPath) {
    return new YamlValue(file, variables, child, childLine, childPath);
  }

  private String place() {
    return file.name() + ", line " + line + (path.isEmpty() ? "" : ", " + path);
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
