package io.floe.config.yaml.tree;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.floe.error.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Makes new YAML values from others. Each part keeps its line, for the errors that name it. */
public final class YamlEdits {
  private YamlEdits() {}

  /** Text that a database gave, in which nothing is a variable. */
  public static final class Verbatim extends ScalarNode {
    Verbatim(String text, Mark place) {
      super(Tag.STR, text, place, place, DumperOptions.ScalarStyle.PLAIN);
    }
  }

  /** A value of maps, lists, texts and other values, as if it stood in that one's place. */
  public static YamlValue at(YamlValue place, Object content) {
    return new YamlValue(
        place.file(), place.variables(), node(content, place.line()), place.line(), place.path());
  }

  /**
   * The later value over the earlier one. Mappings merge by key, and lists of named items by name.
   * Anything else is replaced.
   */
  public static YamlValue merge(YamlValue earlier, YamlValue later) {
    if (earlier.isMapping() && later.isMapping()) {
      Map<String, YamlValue> both = earlier.entries();
      later.entries().forEach((key, value) -> both.merge(key, value, YamlEdits::merge));
      return at(later, both);
    }
    if (!hasNamedItems(earlier) || !hasNamedItems(later)) {
      return later;
    }
    List<YamlValue> rest = new ArrayList<>(later.list());
    List<YamlValue> both = new ArrayList<>();
    List<String> names = Lists.transform(earlier.list(), YamlEdits::nameOf);
    for (YamlValue item : earlier.list()) {
      int match =
          Iterables.indexOf(
              rest,
              other -> Spelling.resolve(nameOf(other), names).equals(Optional.of(nameOf(item))));
      both.add(match < 0 ? item : merge(item, rest.remove(match)));
    }
    both.addAll(rest);
    return at(later, both);
  }

  /** The value at a path of keys with dots between them. A key with no value counts as present. */
  public static Optional<YamlValue> find(YamlValue root, String path) {
    Optional<YamlValue> found = Optional.of(root);
    for (String key : Splitter.on('.').split(path)) {
      found = found.filter(YamlValue::isMapping).map(value -> value.entries().get(key));
    }
    return found;
  }

  /** The items of the list at that path; none if there is no list. */
  public static List<YamlValue> items(YamlValue root, String path) {
    return find(root, path).filter(YamlValue::isList).map(YamlValue::list).orElse(List.of());
  }

  public static YamlValue without(YamlValue root, String... paths) {
    YamlValue rest = root;
    for (String path : paths) {
      rest = replace(rest, path, value -> Optional.empty());
    }
    return rest;
  }

  /** With what the function gives for the value at that path, if there is one. */
  public static YamlValue replace(
      YamlValue root, String path, Function<YamlValue, Optional<YamlValue>> change) {
    if (find(root, path).isEmpty()) {
      return root;
    }
    List<String> steps = Splitter.on('.').limit(2).splitToList(path);
    Map<String, YamlValue> entries = root.entries();
    entries.computeIfPresent(
        steps.get(0),
        (key, value) ->
            steps.size() == 1
                ? change.apply(value).orElse(null)
                : replace(value, steps.get(1), change));
    return at(root, entries);
  }

  private static boolean hasNamedItems(YamlValue value) {
    return value.isList()
        && !value.list().isEmpty()
        && value.list().stream().allMatch(item -> find(item, "name").isPresent());
  }

  private static String nameOf(YamlValue item) {
    return find(item, "name").orElseThrow().text();
  }

  private static Node node(Object content, int line) {
    if (content instanceof YamlValue value) {
      return value.node();
    }
    Mark place = new Mark("", 0, line - 1, 0, new int[0], 0);
    if (content instanceof Map<?, ?> map) {
      List<NodeTuple> tuples = new ArrayList<>();
      map.forEach(
          (key, value) ->
              tuples.add(
                  new NodeTuple(
                      node(key, value instanceof YamlValue known ? known.line() : line),
                      node(value, line))));
      return new MappingNode(Tag.MAP, true, tuples, place, place, DumperOptions.FlowStyle.BLOCK);
    }
    if (content instanceof List<?> list) {
      return new SequenceNode(
          Tag.SEQ,
          true,
          list.stream().map(item -> node(item, line)).toList(),
          place,
          place,
          DumperOptions.FlowStyle.BLOCK);
    }
    return new Verbatim(content.toString(), place);
  }
}
