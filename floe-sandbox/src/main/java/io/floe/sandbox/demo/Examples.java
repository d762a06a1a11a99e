package io.floe.sandbox.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The folder {@code sql-examples}, in which each folder with a {@code floe.yml} is an example. */
record Examples(Path folder) {
  List<String> names() throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException("the folder " + folder + " is missing. Restore it beside bin.");
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .map(Example::new)
          .filter(example -> Files.isRegularFile(example.config()))
          .map(Example::name)
          .sorted()
          .toList();
    }
  }

  /** Also takes a name as a shell completes it, such as {@code sql-examples/pii/}. */
  Example named(String typed) throws IOException {
    List<String> names = names();
    String wanted = typed.strip().replaceAll("^(\\./)?sql-examples/|/$", "").replace('_', '-');
    return names.stream()
        .filter(name -> name.replace('_', '-').equalsIgnoreCase(wanted))
        .findFirst()
        .map(name -> new Example(folder.resolve(name)))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no example '%s'. Use one of: %s"
                        .formatted(typed, String.join(", ", names))));
  }
}
