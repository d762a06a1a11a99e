package io.floe.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.floe.config.FloeUrl;
import io.floe.error.FloeException;
import io.floe.source.vendor.Vendors;
import io.floe.sql.pushdown.CalciteDialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** Holds floe.schema.json to the reader, by varying a file that has every key and asking both. */
class JsonSchemaTest {
  private static final Path PROJECT = Path.of("..");
  private static final Path RESOURCES = Path.of("src/test/resources");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final SchemaRegistry VALIDATORS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);

  /** No key and no word. It looks like a slip for "user", since a login hides any other. */
  private static final String STRANGER = "usx";

  private static final Pattern WORD_REFUSED =
      Pattern.compile("unknown (value|type) |is not a boolean|FLOE-2005");

  @TempDir static Path folder;
  private static JsonNode schema;
  private static com.networknt.schema.Schema validator;
  private static JsonNode sample;
  private static List<Place> places;

  /** A value of the sample, and the part of the schema that is written for it. */
  private record Place(JsonPointer pointer, JsonNode written) {
    /** That part and those that it refers to, in turn. */
    Stream<JsonNode> parts() {
      return Stream.iterate(
          written,
          Objects::nonNull,
          part -> part.has("$ref") ? schema.at(part.get("$ref").asText().substring(1)) : null);
    }

    JsonNode rule() {
      return Streams.findLast(parts()).orElseThrow();
    }

    JsonNode value() {
      return sample.at(pointer);
    }

    boolean isKey() {
      return pointer.head() != null && sample.at(pointer.head()).isObject();
    }

    Stream<Place> withAllBelow() {
      Stream<Place> children =
          value().isArray()
              ? IntStream.range(0, value().size())
                  .mapToObj(index -> new Place(pointer.appendIndex(index), rule().path("items")))
              : Streams.stream(value().fieldNames())
                  .map(key -> new Place(pointer.appendProperty(key), ruleOf(key)));
      return Stream.concat(Stream.of(this), children.flatMap(Place::withAllBelow));
    }

    private JsonNode ruleOf(String key) {
      return rule().has("properties")
          ? rule().get("properties").path(key)
          : rule().path("additionalProperties");
    }

    @Override
    public String toString() {
      return pointer.toString();
    }
  }

  @BeforeAll
  static void readFiles() throws IOException {
    schema = JSON.readTree(PROJECT.resolve("floe.schema.json").toFile());
    validator = VALIDATORS.getSchema(schema);
    sample = parse(Files.readString(RESOURCES.resolve("every-key.yml")));
    places = new Place(JsonPointer.empty(), schema).withAllBelow().toList();
    Files.copy(RESOURCES.resolve("least.yml"), folder.resolve("least.yml"));
  }

  @Test
  void isADraft7Schema() {
    assertThat(
            VALIDATORS
                .getSchema(SchemaLocation.of(schema.get("$schema").asText()))
                .validate(schema))
        .isEmpty();
  }

  @Test
  void theSampleIsValidAndReachesEveryKey() {
    assertThat(refusal(sample)).isEmpty();
    assertThat(errors(sample)).isEmpty();
    assertThat(
            places.stream()
                .flatMap(Place::parts)
                .filter(part -> part.has("description"))
                .map(part -> part.get("description")))
        .containsAll(schema.findValues("description"));
  }

  @Test
  void everyKeyIsDescribed() {
    for (Place place : places) {
      place
          .rule()
          .path("properties")
          .forEachEntry(
              (key, written) ->
                  assertThat(new Place(place.pointer, written).parts())
                      .as("%s/%s", place, key)
                      .anyMatch(part -> part.has("description")));
    }
  }

  @Test
  void eachMappingHasTheKeysThatTheReaderLists() {
    for (Place place : places) {
      if (place.value().isObject()) {
        JsonNode varied = with(place.pointer.appendProperty(STRANGER), "1");
        String refusal = refusal(varied);
        boolean closed = refusal.contains("unknown key " + STRANGER);

        assertThat(ImmutableList.copyOf(place.rule().path("properties").fieldNames()))
            .as("%s: %s", place, refusal)
            .containsExactlyInAnyOrderElementsOf(closed ? listed(refusal) : List.of());
        assertThat(errors(varied).isEmpty())
            .as("%s: %s", place, refusal)
            .isEqualTo(refusal.isEmpty());
      }
    }
  }

  @Test
  void eachChoiceHasTheWordsThatTheReaderTakes() throws IOException {
    Set<String> aliases = aliasesInTheReadersSource();
    Set<JsonNode> seen = new HashSet<>();
    for (Place place : places) {
      if (!place.value().isValueNode()) {
        continue;
      }
      String refusal = refusal(with(place.pointer, STRANGER));
      if (refusal.isEmpty()) {
        assertThat(allows(place, STRANGER)).as("%s takes any text", place).isTrue();
      } else if (!WORD_REFUSED.matcher(refusal).find()) {
        assertThat(place.rule().findValues("enum")).as("%s is no choice", place).isEmpty();
      } else if (seen.add(place.written)) {
        Set<String> words = new TreeSet<>(aliases);
        words.addAll(listed(refusal));
        place
            .rule()
            .findValues("enum")
            .forEach(choice -> choice.forEach(word -> words.add(word.asText())));
        assertThat(Sets.filter(words, word -> allows(place, word)))
            .as("%s", place)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(
                Sets.filter(
                    words,
                    word -> !WORD_REFUSED.matcher(refusal(with(place.pointer, word))).find()));
      }
    }
    assertThat(seen).isNotEmpty();
  }

  @Test
  void numbersHaveTheReadersBounds() {
    List<Place> numbers = places.stream().filter(place -> place.value().isNumber()).toList();
    List<Long> bounds =
        Stream.of("minimum", "maximum")
            .flatMap(key -> schema.findValues(key).stream())
            .map(JsonNode::asLong)
            .distinct()
            .toList();

    assertThat(numbers).isNotEmpty();
    for (Place place : numbers) {
      for (long bound : bounds) {
        for (long number = bound - 1; number <= bound + 1; number++) {
          String refusal = refusal(with(place.pointer, number));
          assertThat(allows(place, number))
              .as("%s = %s: %s", place, number, refusal)
              .isEqualTo(!refusal.matches(".*Use a (whole )?number from.*"));
        }
      }
    }
  }

  @Test
  void aKeyIsRequiredWhereTheReaderMissesIt() {
    for (Place place : Iterables.filter(places, Place::isKey)) {
      String key = place.pointer.last().getMatchingProperty();
      JsonNode varied = sample.deepCopy();
      ((ObjectNode) varied.at(place.pointer.head())).remove(key);
      String refusal = refusal(varied);

      if (refusal.isEmpty()) {
        assertThat(errors(varied)).as("without %s", place).isEmpty();
      } else if (refusal.contains(" is missing")) {
        assertThat(errors(varied)).as(refusal).isNotEmpty();
      }
    }
  }

  @Test
  void anyValueMayBeAVariable() {
    assertThat(places)
        .filteredOn(place -> place.value().isValueNode())
        .isNotEmpty()
        .allMatch(place -> allows(place, "${NAME}") && allows(place, "{{name}}"));
  }

  @Test
  void theProjectsFilesAreValid() throws IOException {
    List<Path> files = filesUnder("floe.yml", "sql-examples", "floe-sandbox/src");

    assertThat(files).hasSizeGreaterThan(10);
    for (Path file : files) {
      assertThat(errors(parse(Files.readString(file)))).as("%s", file).isEmpty();
    }
  }

  /** Those that start at the top level. Some leave out the version. */
  @Test
  void theManualsExamplesAreValid() throws IOException {
    Pattern block =
        Pattern.compile(
            "(?s)```yaml\n((?:#[^\n]*\n)*(?:version|connections|entities|mirrors):.*?)```");
    int examples = 0;
    for (Path page : filesUnder(".md", "README.md", "docs", "sql-examples")) {
      for (MatchResult example : block.matcher(Files.readString(page)).results().toList()) {
        ObjectNode file = (ObjectNode) parse(example.group(1));
        file.putIfAbsent("version", sample.get("version"));
        assertThat(errors(file)).as("%s: %s", page, example.group(1)).isEmpty();
        examples++;
      }
    }
    assertThat(examples).isGreaterThan(3);
  }

  /** The reader's message, or nothing if it takes the file. JSON is YAML too. */
  private static String refusal(JsonNode content) {
    try {
      Path file = Files.writeString(folder.resolve("floe.yml"), content.toString());
      ConfigReader.of(
              FloeUrl.parse("jdbc:floe:" + file, new Properties()), Map.of("PASSWORD", "secret"))
          .read(Vendors.all(CalciteDialect::of), warning -> {});
      return "";
    } catch (FloeException e) {
      return e.getMessage();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> listed(String refusal) {
    Matcher list = Pattern.compile("(?:Valid here:|Use) ([\\w, ]+)").matcher(refusal);
    return list.find() ? Splitter.onPattern(", | or ").splitToList(list.group(1)) : List.of();
  }

  /** The reader's lists leave out aliases, such as bool and yes. They stand in its case labels. */
  private static Set<String> aliasesInTheReadersSource() throws IOException {
    Set<String> words = new TreeSet<>();
    for (Path source : filesUnder(".java", "floe-calcite-adapters/src/main/java/io/floe/config")) {
      Pattern.compile("(?:case |\\G(?!\\A),\\s+)\"(\\w+)\"")
          .matcher(Files.readString(source))
          .results()
          .forEach(word -> words.add(word.group(1)));
    }
    assertThat(words).contains("bool", "yes");
    return words;
  }

  private static boolean allows(Place place, Object value) {
    if (place.written.isMissingNode()) {
      return true;
    }
    ObjectNode rule = place.rule().deepCopy();
    rule.set("definitions", schema.get("definitions"));
    return VALIDATORS.getSchema(rule).validate(JSON.<JsonNode>valueToTree(value)).isEmpty();
  }

  private static List<String> errors(JsonNode file) {
    return validator.validate(file).stream().map(Object::toString).toList();
  }

  private static JsonNode with(JsonPointer pointer, Object value) {
    JsonNode varied = sample.deepCopy();
    JsonNode parent = varied.at(pointer.head());
    if (parent instanceof ArrayNode list) {
      list.set(pointer.last().getMatchingIndex(), JSON.<JsonNode>valueToTree(value));
    } else {
      ((ObjectNode) parent).set(pointer.last().getMatchingProperty(), JSON.valueToTree(value));
    }
    return varied;
  }

  /** Through SnakeYAML, since Jackson does not expand aliases. */
  private static JsonNode parse(String yaml) {
    return JSON.valueToTree(new Yaml().load(yaml));
  }

  private static List<Path> filesUnder(String ending, String... roots) throws IOException {
    List<Path> found = new ArrayList<>();
    for (String root : roots) {
      try (Stream<Path> files = Files.walk(PROJECT.resolve(root))) {
        files.filter(file -> file.toString().endsWith(ending)).forEach(found::add);
      }
    }
    return found;
  }
}
