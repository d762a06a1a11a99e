package io.floe.source.driver;

import java.util.regex.Pattern;

/** What can be told of a statement in any database's dialect, from its words alone. */
public final class SqlText {
  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/");
  private static final Pattern QUERY =
      Pattern.compile("(?i)[\\s(]*+(SELECT|WITH|VALUES|FROM|TABLE)\\b");
  private static final Pattern WRITE =
      Pattern.compile("(?i)\\b(INTO|INSERT|UPDATE|DELETE|MERGE|NEXTVAL)\\b|;");
  private static final Pattern TIME_ESCAPE = Pattern.compile("\\{(d|ts) '\\d{4}-");

  private SqlText() {}

  /**
   * Whether it is a plain query, which may be run twice. A procedure may not: it might mark its
   * rows as read.
   */
  public static boolean onlyReads(String sql) {
    String words = QUOTED_OR_COMMENT.matcher(sql).replaceAll(" ");
    return QUERY.matcher(words).lookingAt() && !WRITE.matcher(words).find();
  }

  /**
   * Whether it has a date as an escape, which its driver must translate. Any other braces are the
   * user's text.
   */
  public static boolean hasEscapes(String sql) {
    return TIME_ESCAPE.matcher(sql).find();
  }
}
