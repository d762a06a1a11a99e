package io.floe.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.floe.config.option.Options;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.File;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * A JDBC URL together with its connection properties.
 *
 * @param location the path of the YAML file, or {@code classpath:} and a resource
 */
public record FloeUrl(String location, Map<String, String> properties) {
  public static final String PREFIX = "jdbc:floe:";
  private static final Pattern MISPLACED_PARAMETER =
      Pattern.compile("[;&:,\\s]\\s*+[\\w.]++\\s*+=|://[^/]*@");

  /** A parameter of the URL wins over a property of the same name. */
  public static FloeUrl parse(String url, Properties given) {
    String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
    if (parts[0].isBlank()) {
      throw new FloeException(
          ErrorCode.BAD_URL, "The URL names no file", "Write jdbc:floe:<path of the YAML file>");
    }
    // Such a path would be quoted, with its password, in the error that it does not exist.
    if (MISPLACED_PARAMETER.matcher(parts[0]).find() && !new File(parts[0].strip()).isFile()) {
      throw malformed();
    }
    Map<String, String> properties = new LinkedHashMap<>();
    given.stringPropertyNames().forEach(name -> properties.put(name, given.getProperty(name)));
    given.forEach((name, value) -> properties.put(name.toString(), value.toString()));
    if (parts.length > 1) {
      for (String parameter : Splitter.on('&').omitEmptyStrings().split(parts[1])) {
        String[] pair = parameter.split("=", 2);
        if (pair.length < 2) {
          throw malformed();
        }
        properties.put(decode(pair[0]), decode(pair[1]));
      }
    }
    return new FloeUrl(parts[0].strip(), Map.copyOf(properties));
  }

  /** The properties that are not options. */
  public Map<String, String> variables() {
    return Maps.filterKeys(properties, name -> !Options.isOption(name));
  }

  /** Without the parameters, which may hold secrets. */
  @Override
  public String toString() {
    return PREFIX + location;
  }

  private static String decode(String text) {
    try {
      // A plus is a space only in HTML forms.
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static FloeException malformed() {
    return new FloeException(
        ErrorCode.BAD_URL,
        "The URL's parameters are malformed",
        "Write jdbc:floe:<path>?name=value&name=value, with %25 for a % and %26 for an & inside a value");
  }
}
