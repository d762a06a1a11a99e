package io.floe.sql.local;

import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.local.expression.Embedded;
import io.floe.sql.local.expression.LocalValues;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.TimeFrames;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/**
 * A tree of local operators, compiled to Java by Calcite, with the variables that it reads. It
 * always runs in UTC and the root locale.
 */
public final class CompiledProgram implements DataContext {
  private final Map<String, Object> variables = new HashMap<>();
  private final JavaTypeFactory types;
  private final int width;
  private final Bindable<?> code;

  public CompiledProgram(RelNode operators) {
    this.types = (JavaTypeFactory) operators.getCluster().getTypeFactory();
    this.width = operators.getRowType().getFieldCount();
    try {
      this.code =
          EnumerableInterpretable.toBindable(
              variables, null, (EnumerableRel) operators, EnumerableRel.Prefer.ARRAY);
    } catch (RuntimeException | AssertionError e) {
      FloeException refusal =
          FloeException.unsupported(
              "Running an expression of this statement locally",
              "Compute it with floe.native_query");
      refusal.initCause(e);
      throw FloeException.within(e).orElse(refusal);
    }
    long now = System.currentTimeMillis();
    Stream.of(
            Variable.UTC_TIMESTAMP,
            Variable.CURRENT_TIMESTAMP,
            Variable.LOCAL_TIMESTAMP,
            Variable.SYS_TIMESTAMP)
        .forEach(clock -> variables.put(clock.camelName, now));
    variables.put(Variable.TIME_ZONE.camelName, TimeZone.getTimeZone(ZoneOffset.UTC));
    variables.put(Variable.LOCALE.camelName, Locale.ROOT);
    variables.put(Variable.TIME_FRAME_SET.camelName, TimeFrames.CORE);
    variables.putAll(Embedded.in(operators));
  }

  /** Runs the operators from their start, as the rows are asked for. */
  public Iterator<@Nullable Object[]> run() {
    return new AbstractIterator<>() {
      private @Nullable Enumerator<?> rows;

      @Override
      protected @Nullable Object @Nullable [] computeNext() {
        try {
          if (rows == null) {
            rows = code.bind(CompiledProgram.this).enumerator();
          }
          return rows.moveNext() ? LocalValues.asArray(rows.current(), width) : endOfData();
        } catch (OutOfMemoryException e) {
          throw e;
        } catch (RuntimeException | LinkageError e) {
          throw FloeException.within(e).orElseGet(() -> failure(e));
        }
      }
    };
  }

  @Override
  public @Nullable SchemaPlus getRootSchema() {
    return null;
  }

  @Override
  public JavaTypeFactory getTypeFactory() {
    return types;
  }

  @Override
  public QueryProvider getQueryProvider() {
    return Linq4j.DEFAULT_PROVIDER;
  }

  @Override
  public @Nullable Object get(String name) {
    return variables.get(name);
  }

  /** Calcite's own message would quote the row's value. */
  private static FloeException failure(Throwable thrown) {
    Throwable root = Throwables.getRootCause(thrown);
    String message = String.valueOf(root.getMessage()).toLowerCase(Locale.ROOT);
    String reason;
    if (root instanceof ArithmeticException) {
      reason =
          message.matches(".*(by zero|division undefined).*")
              ? "division by zero"
              : "a number is out of range for its type";
    } else if (message.contains("more than one value")) {
      reason = "a subquery gave more than one row";
    } else {
      reason = "a CAST or function could not use a value (" + root.getClass().getSimpleName() + ")";
    }
    return new FloeException(
        ErrorCode.EXPRESSION_FAILED,
        "An expression failed: " + reason,
        "Guard it with CASE or WHERE, or CAST to a wider type. In an INSERT, select the column as"
            + " it is: the gate casts it row by row");
  }
}
