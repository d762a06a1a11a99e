package io.floe.config.yaml;

import com.google.common.collect.Lists;
import io.floe.config.Entity;
import io.floe.config.ErrorFormat;
import io.floe.config.FloeConfig;
import io.floe.config.FloeUrl;
import io.floe.config.Mirror;
import io.floe.config.SourceProfiles;
import io.floe.config.report.LineageConfig;
import io.floe.config.sync.Glob;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.FileText;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlFile;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.ErrorCode;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the top level of a configuration file. */
public final class ConfigReader {
  private static final AllowedKeys TOP =
      AllowedKeys.of(
              "version",
              "report",
              "env",
              "credentials",
              "connections",
              "entities",
              "mirrors",
              "lineage",
              "metadata")
          .withForeign("storages", "catalogs", "domains");
  private static final AllowedKeys ENV = AllowedKeys.of("vars", "file");

  private final FloeUrl url;
  private final Map<String, String> environment;
  private final Variables variables;
  private final Map<String, FileText> texts;
  private final YamlFile file;

  private ConfigReader(FloeUrl url, Map<String, String> environment, Map<String, FileText> known) {
    this.url = url;
    this.environment = environment;
    this.variables = new Variables(url.variables(), environment);
    this.texts = new HashMap<>(known);
    this.file = parse(url.location());
  }

  public static ConfigReader of(FloeUrl url, Map<String, String> environment) {
    return new ConfigReader(url, environment, Map.of());
  }

  /** The environment gives the secrets. */
  public static ConfigReader of(ConfigCopy copy, Map<String, String> environment) {
    return new ConfigReader(
        new FloeUrl(copy.location(), copy.variables()), environment, copy.files());
  }

  /** Once it is read. */
  public ConfigCopy copy() {
    return new ConfigCopy(url.location(), texts, variables.withoutSecrets());
  }

  /** Reads the file and nothing else: no database is opened. */
  public FloeConfig read(SourceProfiles profiles, Consumer<SQLWarning> warnings) {
    YamlSection top = YamlValue.root(file, variables).section(TOP);
    checkVersion(top.require("version"));
    variables.define("config_dir", file.folder().toString());
    defineTemplates(top.section("env", ENV));
    ConnectionReader connections = new ConnectionReader(top, variables, profiles);
    List<Entity> entities = entities(top, new EntityReader(connections));
    List<Mirror> mirrors = mirrors(top, new MirrorReader(connections), entities);
    YamlSection report = top.section("report", ReportReader.KEYS);
    Optional<Supplier<LineageConfig>> lineage =
        top.get("lineage").map(new LineageReader(connections.credentials(), environment)::read);
    warnOfSecrets(connections.writtenSecrets(), warnings);
    return new FloeConfig(
        new FloeConfig.Header(
            file.name(), top.require("version").text(), top.get("metadata").map(YamlValue::plain)),
        file.folder(),
        ReportReader.read(report, connections),
        lineage,
        report.choice("formatter", ErrorFormat.JSON),
        connections.withShortNames(),
        entities,
        mirrors,
        variables.redactor());
  }

  private YamlFile parse(String location) {
    return YamlFile.parse(texts.computeIfAbsent(location, FileText::read));
  }

  private static void checkVersion(YamlValue version) {
    if (!version.text().matches("\\d+\\.\\d+") || version.text().matches("0+\\.0+")) {
      throw version.invalid(
          "'" + version.text() + "' is not a version from 0.1", "Write version: \"0.2\"");
    }
  }

  private void defineTemplates(YamlSection env) {
    Map<String, YamlValue> templates = new LinkedHashMap<>();
    if (env.get("file").isPresent()) {
      YamlValue value = env.require("file");
      String location = value.asPath().toString();
      YamlFile included = value.located(() -> parse(location));
      templates.putAll(YamlValue.root(included, variables).entries());
    }
    templates.putAll(env.named("vars"));
    // As in Floe, a variable's own value is taken as written.
    templates.forEach((name, value) -> variables.define(name, value.literal()));
  }

  private static List<Entity> entities(YamlSection top, EntityReader reader) {
    Map<String, Entity> entities = new LinkedHashMap<>();
    for (YamlValue item : top.list("entities")) {
      Entity entity = reader.read(item);
      if (entities.put(entity.name().toLowerCase(Locale.ROOT), entity) != null) {
        throw item.invalid("two entities are named " + entity.name(), "Rename one");
      }
    }
    List<Entity> all = List.copyOf(entities.values());
    for (int index = 0; index < all.size(); index++) {
      checkDeletes(all.get(index), all, top.list("entities").get(index));
    }
    return all;
  }

  /** The load asks again, since two connections may lead to one table. */
  private static void checkDeletes(Entity entity, List<Entity> all, YamlValue item) {
    String target = String.join(".", entity.sink().accepted().sqlName());
    for (Entity other : entity.sink().merge().deletes().areApplied() ? all : List.<Entity>of()) {
      if (!other.name().equals(entity.name())
          && String.join(".", other.sink().accepted().sqlName()).equals(target)) {
        throw item.invalid(
            "on_missing would delete the rows of the entity "
                + other.name()
                + ", which shares the target",
            "Give each its own table, or remove on_missing");
      }
    }
  }

  private static List<Mirror> mirrors(YamlSection top, MirrorReader reader, List<Entity> entities) {
    List<String> taken = new ArrayList<>(Lists.transform(entities, Entity::name));
    List<Mirror> mirrors = new ArrayList<>();
    for (YamlValue item : top.list("mirrors")) {
      Mirror mirror = reader.read(item);
      Glob own = new Glob(mirror.entityOf("*"));
      for (String name : taken) {
        if (name.equalsIgnoreCase(mirror.name()) || own.matches(name)) {
          throw item.invalid("the mirror's name clashes with " + name, "Rename one");
        }
      }
      taken.add(mirror.name());
      mirrors.add(mirror);
    }
    return List.copyOf(mirrors);
  }

  private void warnOfSecrets(List<String> written, Consumer<SQLWarning> warnings) {
    if (!written.isEmpty()) {
      warnings.accept(
          ErrorCode.SECRET_IN_FILE.warning(
              "%s holds a secret at %s. Write ${NAME} there, and set NAME in the environment or as a connection property."
                  .formatted(file.name(), String.join(", ", written))));
    }
    List<String> unused =
        Stream.of("user", "password")
            .filter(
                name ->
                    !url.properties().getOrDefault(name, "").isEmpty() && !variables.wasUsed(name))
            .toList();
    if (!unused.isEmpty()) {
      warnings.accept(
          ErrorCode.UNUSED_LOGIN.warning(
              "The %s given to the driver is not used. Write ${user} and ${password} in %s where they belong."
                  .formatted(String.join(" and ", unused), file.name())));
    }
  }
}
