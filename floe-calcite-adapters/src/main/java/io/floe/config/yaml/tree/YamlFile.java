package io.floe.config.yaml.tree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A YAML file as SnakeYAML's node graph, which keeps each value's line and its text as written.
 *
 * @param name as messages show it
 * @param folder where its relative paths start
 */
public record YamlFile(String name, Path folder, Node root) {

  private static final int MOST_DEPTH = 64;
  private static final int MOST_NODES = 1_000_000;

  public static YamlFile parse(FileText text) {
    String name = text.name();
    byte[] bytes = text.bytes().getBytes(ISO_8859_1);
    if (bytes.length > FileText.MOST_BYTES) {
      throw invalid(name, "the file is larger than 4 MB", "Split it into several files");
    }
    Node root = compose(name, bytes);
    if (root == null) {
      throw invalid(name, "the file is empty", "Start it with version: \"0.2\" and connections");
    }
    expandedSize(name, root, 0);
    return new YamlFile(name, Path.of(text.folder()), root);
  }

  private static @Nullable Node compose(String name, byte[] bytes) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(FileText.MOST_BYTES);
    options.setNestingDepthLimit(MOST_DEPTH);
    options.setMaxAliasesForCollections(MOST_NODES);
    try {
      return new Yaml(options).compose(new UnicodeReader(new ByteArrayInputStream(bytes)));
    } catch (MarkedYAMLException e) {
      // SnakeYAML's full message quotes the line, which may hold a password.
      throw invalid(
          name + ", line " + (e.getProblemMark().getLine() + 1),
          e.getProblem().replaceFirst("(alias|handle|allowed:|escape character) .*", "$1"),
          "Check the indentation (plain spaces, not tabs or no-break spaces), and put values with special characters in single quotes");
    } catch (YAMLException e) {
      if (e.getCause() instanceof CharacterCodingException) {
        throw invalid(name, "the file is not UTF-8", "Save it as UTF-8");
      }
      throw invalid(name, String.valueOf(e.getMessage()), "Use plain YAML, nested at most 64 deep");
    }
  }

  /** Counts nodes with every alias expanded, and stops as soon as there are too many. */
  private static int expandedSize(String name, Node node, int depth) {
    int size = 1;
    for (Node child : children(node)) {
      size += depth < MOST_DEPTH ? expandedSize(name, child, depth + 1) : MOST_NODES;
      if (size > MOST_NODES) {
        throw invalid(
            name,
            "with its aliases expanded, the file has over a million values or is nested deeper than 64",
            "Use fewer aliases, and none inside its own anchor");
      }
    }
    return size;
  }

  private static List<Node> children(Node node) {
    if (node instanceof MappingNode mapping) {
      return Lists.transform(mapping.getValue(), NodeTuple::getValueNode);
    }
    return node instanceof SequenceNode sequence ? sequence.getValue() : List.of();
  }

  private static FloeException invalid(String where, String problem, String remedy) {
    return new FloeException(ErrorCode.CONFIG_INVALID, where + ": " + problem, remedy);
  }
}
