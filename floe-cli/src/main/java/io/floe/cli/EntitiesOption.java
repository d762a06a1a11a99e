package io.floe.cli;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code --entities} option, which picks what a command works on. */
final class EntitiesOption {
  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  @Option(
      names = "--entities",
      paramLabel = "a,b",
      description = "Only these entities or mirrors, in this order. A name may hold *.")
  List<String> lists = new ArrayList<>();

  /** None stands for all. An empty list must not: it is what a scheduler's unset variable gives. */
  List<String> names() {
    List<String> names =
        lists.stream()
            .flatMap(list -> Stream.of(list.split(",")))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    if (names.isEmpty() && !lists.isEmpty()) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "--entities names no entity. Leave it out to take them all.");
    }
    return names;
  }
}
