package io.floe.sql.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.floe.config.Entity;
import io.floe.config.Mirror;
import io.floe.config.sync.Glob;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.mirror.MirrorTables;
import io.floe.mirror.TableListing;
import io.floe.sql.catalog.SourceNamespace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entities that a procedure's arguments name, in their order but for those that are referenced.
 * A mirror's are known only once its source has been asked.
 */
public final class EntityChoice {
  private static final Glob ALL = new Glob("*");

  private final StatementContext context;
  private final Map<String, Entity> loadable;

  /** By an entity's or a mirror's name. */
  private final Map<String, Item> items = new LinkedHashMap<>();

  /** One entity, or some tables of one mirror. */
  public sealed interface Item {
    String name();
  }

  /** An entity of the file. The flag says that an argument is its very name. */
  public record Single(Entity entity, boolean isNamed) implements Item {
    @Override
    public String name() {
      return entity.name();
    }
  }

  /** The tables of a mirror whose entities those names match. */
  public record Tables(Mirror mirror, List<Glob> names) implements Item {
    @Override
    public String name() {
      return mirror.name();
    }

    boolean hasTheNameOf(Entity entity) {
      return names.stream().anyMatch(name -> name.isExact() && name.matches(entity.name()));
    }

    /** With the flag they are to be read, and so get a snapshot. */
    MirrorTables open(StatementContext context, boolean reads) {
      return context.executing(
          execution -> {
            SourceNamespace source =
                context.catalog(execution).connection(mirror.from().connection());
            TableListing listing = source.listing(mirror);
            List<String> tables = listing.matching(names);
            return reads
                ? MirrorTables.open(
                    mirror,
                    listing,
                    tables,
                    source.database().source(),
                    context.options().retries() > 0,
                    execution)
                : MirrorTables.describe(
                    mirror, listing, tables, source.database().source(), execution);
          });
    }
  }

  private EntityChoice(StatementContext context) {
    this.context = context;
    this.loadable =
        Maps.uniqueIndex(
            context.session().config().entities().stream()
                .filter(entity -> entity.query().isPresent())
                .toList(),
            Entity::name);
  }

  /** With no names, all that have a query. Throws if a name matches none. */
  public static List<Item> of(List<@Nullable Object> names, StatementContext context) {
    EntityChoice choice = new EntityChoice(context);
    if (choice.loadable.isEmpty() && context.session().config().mirrors().isEmpty()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "No entity has a query for floe.run to load",
          "Give one a source with a query, add a mirror, or load with INSERT");
    }
    (names.isEmpty()
            ? List.of(ALL)
            : Lists.transform(names, name -> new Glob(String.valueOf(name))))
        .forEach(choice::add);
    return new LoadOrder(context.session()).of(List.copyOf(choice.items.values()));
  }

  private void add(Glob name) {
    Optional<String> exact =
        Spelling.resolve(name.text(), loadable.keySet()).filter(any -> !name.equals(ALL));
    if (exact.isPresent()) {
      items.put(exact.get(), new Single(requireNonNull(loadable.get(exact.get())), true));
      return;
    }
    List<String> known = new ArrayList<>(loadable.keySet());
    List<Entity> matching =
        loadable.values().stream().filter(entity -> name.matches(entity.name())).toList();
    matching.forEach(entity -> items.putIfAbsent(entity.name(), new Single(entity, false)));
    boolean isFound = !matching.isEmpty();
    for (Mirror mirror : context.session().config().mirrors()) {
      known.add(mirror.name());
      if (name.matches(mirror.name())
          || (name.mayStartWith(mirror.entityOf("")) && mayHaveTable(mirror, name, known))) {
        List<Glob> earlier =
            items.get(mirror.name()) instanceof Tables tables ? tables.names : List.of();
        items.put(
            mirror.name(),
            new Tables(mirror, Stream.concat(earlier.stream(), Stream.of(name)).toList()));
        isFound = true;
      }
    }
    if (!isFound) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "There is no entity " + name.text() + " that has a query",
          Spelling.suggest(name.text(), known));
    }
  }

  /**
   * Adds the mirror's entities to the known ones. A source that is down fails the mirror when its
   * turn comes.
   */
  private boolean mayHaveTable(Mirror mirror, Glob name, List<String> known) {
    TableListing listing;
    try {
      listing =
          context.executing(
              execution ->
                  context
                      .catalog(execution)
                      .connection(mirror.from().connection())
                      .listing(mirror));
    } catch (FloeException e) {
      context.request().cancellation().check();
      return true;
    }
    known.addAll(Lists.transform(listing.tables(), mirror::entityOf));
    return !listing.matching(List.of(name)).isEmpty();
  }
}
