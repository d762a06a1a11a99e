package io.floe.sql.procedure.diagnose;

import io.floe.batch.Execution;
import io.floe.sql.catalog.Catalog;
import io.floe.sql.catalog.Database;
import io.floe.sql.catalog.PartitionKeys;
import io.floe.sql.catalog.SourceNamespace;
import java.util.List;

/**
 * Logs in to one connection afresh, and checks the schema, settings and partitions that its
 * configuration names.
 */
record ConnectionCheck(Catalog catalog, String name, Execution execution) {
  Finding run() {
    SourceNamespace namespace = catalog.connection(name);
    Database database = namespace.database();
    String product = database.source().product(execution);
    namespace.checkConfiguration();

    int tables = namespace.tables().size();
    Finding finding =
        Finding.fine(
            "%s, with %s%s."
                .formatted(
                    product,
                    tables == 1 ? "1 table or view" : tables + " tables and views",
                    namespace.schema().isEmpty() ? "" : " in " + namespace.schema()));
    if (tables == 0) {
      finding =
          finding.noting(
              "Only names with a schema or database in front can be used.",
              database.server().isPresent()
                  ? "Create the target tables, or check database and the user's grants."
                  : "Check schema, the database's name and the user's grants.");
    }
    List<String> unused = new PartitionKeys(namespace).check();
    return unused.isEmpty()
        ? finding
        : finding.noting(
            "Its partitions name " + String.join(", ", unused) + ", which it does not have.",
            "Correct the names under partitions.");
  }
}
