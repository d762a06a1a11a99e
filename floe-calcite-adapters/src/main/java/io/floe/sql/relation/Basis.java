package io.floe.sql.relation;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/** What a table of a statement stands for, by which a load's lineage is told. */
public sealed interface Basis {
  /** A table or a view of a source. */
  record Table(String connection, String schema, String table) implements Basis {}

  /** A query in its source's own dialect. The name is the one that it has in SQL. */
  record NativeQuery(String connection, String sql, List<String> name) implements Basis {}

  /** A query in the driver's own SQL. */
  record View(RelNode query) implements Basis {}
}
