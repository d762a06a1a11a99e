package io.floe.load.plan;

import io.floe.config.Entity;
import io.floe.config.Sink;
import io.floe.config.WriteMode;
import io.floe.config.option.Options;
import io.floe.config.option.OverwriteScope;
import io.floe.error.FloeException;
import java.util.Optional;

/**
 * The entity, target, write mode and options of a load. They are known before it is bound, so that
 * a load which cannot be bound is still recorded.
 *
 * @param label the target as SQL names it, such as {@code ch.events}
 * @param options of every level
 */
public record LoadIdentity(Optional<Entity> entity, String label, WriteMode mode, Options options) {
  /** {@code floe.overwrite} says which kind an overwrite is. */
  public LoadIdentity {
    if (mode.isOverwrite()) {
      mode =
          options.overwrite() == OverwriteScope.PARTITIONS
              ? WriteMode.OVERWRITE_PARTITIONS
              : WriteMode.OVERWRITE;
    }
  }

  /** Of an entity's own load. The options are the session's and the statement's. */
  public static LoadIdentity of(Entity entity, LoadPlan.Purpose purpose, Options options) {
    WriteMode mode = entity.sink().mode();
    return new LoadIdentity(
        Optional.of(entity),
        String.join(".", entity.sink().accepted().sqlName()),
        purpose == LoadPlan.Purpose.REPLAY && mode.isOverwrite() ? WriteMode.APPEND : mode,
        entity.options().overriddenBy(options));
  }

  public String name() {
    return entity.map(Entity::name).orElse(label);
  }

  public Optional<Sink.Table> rejectTable() {
    return entity.flatMap(known -> known.sink().rejectTable());
  }

  public boolean hasMasks() {
    return entity.filter(known -> known.rules().schema().hasMasks()).isPresent();
  }

  /** Under masks, without a library's exception, which may quote a value. */
  public FloeException withoutValues(FloeException failure) {
    return hasMasks() && failure.getCause() != null ? failure.redacted() : failure;
  }
}
