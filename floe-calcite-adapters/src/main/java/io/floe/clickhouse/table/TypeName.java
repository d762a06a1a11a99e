package io.floe.clickhouse.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A ClickHouse type as system.columns prints it, split into its name and its arguments.
 *
 * @param arguments the texts between its parentheses
 */
public record TypeName(String name, List<String> arguments) {
  private static final String ESCAPES = "bfnrt0";
  private static final String ESCAPED = "\b\f\n\r\t\0";

  /** An Enum's label, a tuple's member or a JSON path, and what follows it. */
  public record Named(String name, String rest) {
    /** Empty for a type with no name before it. */
    public static Optional<Named> parse(String argument) {
      if (!isQuote(argument.charAt(0))) {
        int blank = argument.indexOf(' ');
        return blank < 0 || argument.lastIndexOf('(', blank) >= 0
            ? Optional.empty()
            : Optional.of(new Named(argument.substring(0, blank), argument.substring(blank + 1)));
      }
      int end = closingQuote(argument, 0);
      StringBuilder name = new StringBuilder();
      for (int i = 1; i < end; i++) {
        int escape = argument.charAt(i) == '\\' ? ESCAPES.indexOf(argument.charAt(++i)) : -1;
        name.append(escape < 0 ? argument.charAt(i) : ESCAPED.charAt(escape));
      }
      return Optional.of(new Named(name.toString(), argument.substring(end + 1).strip()));
    }
  }

  public static TypeName parse(String type) {
    int open = type.indexOf('(');
    if (open < 0) {
      return new TypeName(type, List.of());
    }
    List<String> arguments = new ArrayList<>();
    int depth = 0;
    int start = open + 1;
    for (int i = start; i < type.length(); i++) {
      char character = type.charAt(i);
      if (isQuote(character)) {
        i = closingQuote(type, i);
      }
      depth += character == '(' ? 1 : character == ')' ? -1 : 0;
      if ((depth < 0 && i > start) || (depth == 0 && character == ',')) {
        arguments.add(type.substring(start, i).strip());
        start = i + 1;
      }
    }
    return new TypeName(type.substring(0, open), arguments);
  }

  public TypeName argument(int position) {
    return parse(arguments.get(position));
  }

  int number(int position) {
    return Integer.parseInt(arguments.get(position));
  }

  /** A tuple's members. Those without a name get their position, from 1. */
  public List<Named> members() {
    return IntStream.range(0, arguments.size())
        .mapToObj(
            i ->
                Named.parse(arguments.get(i))
                    .orElse(new Named(String.valueOf(i + 1), arguments.get(i))))
        .toList();
  }

  public boolean hasNamedMembers() {
    return !arguments.isEmpty() && Named.parse(arguments.get(0)).isPresent();
  }

  /**
   * The type of its values, without what only says how they are stored or that they may be NULL.
   */
  public TypeName unwrapped() {
    return isWrapper() ? wrapped().unwrapped() : this;
  }

  public boolean isNullable() {
    return name.equals("Nullable") || isVariant() || (isWrapper() && wrapped().isNullable());
  }

  /** Whether each of its values has a type of its own. */
  public boolean isVariant() {
    return name.matches("Variant|Dynamic|Geometry");
  }

  private boolean isWrapper() {
    return name.equals("Nullable")
        || name.equals("LowCardinality")
        || name.equals("SimpleAggregateFunction");
  }

  private TypeName wrapped() {
    return argument(arguments.size() - 1);
  }

  private static boolean isQuote(char character) {
    return character == '\'' || character == '`';
  }

  private static int closingQuote(String text, int opening) {
    int i = opening + 1;
    while (text.charAt(i) != text.charAt(opening)) {
      i += text.charAt(i) == '\\' ? 2 : 1;
    }
    return i;
  }
}
