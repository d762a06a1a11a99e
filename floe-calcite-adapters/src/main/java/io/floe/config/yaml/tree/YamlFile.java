package io.floe.config.yaml.tree;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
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
  private static final String CLASSPATH = "classpath:";
  private static final int MOST_BYTES = 4 << 20;
  private static final int MOST_DEPTH = 64;
  private static final int MOST_NODES = 1_000_000;

  /** Reads a file, or a {@code classpath:} resource. */
  public static YamlFile read(String location) {
    try {
      if (location.startsWith(CLASSPATH)) {
        URL resource =
            Resources.getResource(location.substring(CLASSPATH.length()).replaceFirst("^/", ""));
        return parse(location, Path.of("").toAbsolutePath(), Resources.asByteSource(resource));
      }
      Path file = Path.of(location).toAbsolutePath().normalize();
      return parse(
          file.toString(),
          requireNonNullElse(file.getParent(), file),
          MoreFiles.asByteSource(file));
    } catch (IOException | IllegalArgumentException e) {
      throw new FloeException(
          ErrorCode.CONFIG_UNREADABLE,
          "Cannot read the configuration " + location + ": " + reasonOf(e),
          "Check the path; a relative one in the URL starts at the working folder");
    }
  }

  /** Why a file could not be read, in plain words. */
  public static String reasonOf(Exception failure) {
    return failure instanceof NoSuchFileException
        ? "there is no file " + failure.getMessage()
        : failure instanceof AccessDeniedException
            ? "permission denied"
            : failure instanceof CharacterCodingException
                ? "it is not UTF-8"
                : String.valueOf(failure.getMessage());
  }

  private static YamlFile parse(String name, Path folder, ByteSource source) throws IOException {
    byte[] bytes = source.slice(0, MOST_BYTES + 1L).read();
    if (bytes.length > MOST_BYTES) {
      throw invalid(name, "the file is larger than 4 MB", "Split it into several files");
    }
    Node root = compose(name, bytes);
    if (root == null) {
      throw invalid(name, "the file is empty", "Start it with version: \"0.2\" and connections");
    }
    expandedSize(name, root, 0);
    return new YamlFile(name, folder, root);
  }

  private static @Nullable Node compose(String name, byte[] bytes) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MOST_BYTES);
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
