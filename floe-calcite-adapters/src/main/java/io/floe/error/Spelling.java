package io.floe.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the word that a mistyped one was meant to be. */
public final class Spelling {
  private static final int MOST_LISTED = 20;

  private Spelling() {}

  /** The candidate with the fewest edits, if it is near enough to be a slip. */
  public static Optional<String> nearest(String word, Collection<String> candidates) {
    LevenshteinDistance edits = new LevenshteinDistance(Math.min(6, 2 + word.length() / 6));
    String typed = word.toLowerCase(Locale.ROOT);
    ToIntFunction<String> distance = other -> edits.apply(typed, other.toLowerCase(Locale.ROOT));
    return candidates.stream()
        .filter(candidate -> distance.applyAsInt(candidate) >= 0)
        .min(Comparator.comparingInt(distance));
  }

  /** A remedy that offers the nearest candidate, and lists them all if they are few. */
  public static String suggest(String word, Collection<String> candidates) {
    String guess = nearest(word, candidates).map(near -> "Did you mean " + near + "? ").orElse("");
    if (candidates.isEmpty() || candidates.size() > MOST_LISTED) {
      return guess.isEmpty() ? "Check the name" : guess;
    }
    return guess + "Valid here: " + String.join(", ", candidates);
  }

  /** The name itself, else the only one that differs from it in letter case alone. */
  public static Optional<String> resolve(String name, Collection<String> names) {
    if (names.contains(name)) {
      return Optional.of(name);
    }
    List<String> alike = names.stream().filter(name::equalsIgnoreCase).toList();
    if (alike.size() > 1) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "The name " + name + " could mean " + String.join(" or ", alike),
          "Write it in its exact letter case");
    }
    return alike.stream().findFirst();
  }
}
