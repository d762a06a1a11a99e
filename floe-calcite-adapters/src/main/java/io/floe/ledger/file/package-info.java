/** The ledger in the folder {@code report.path}, and the reports and CSV files of Floe. */
@NullMarked
package io.floe.ledger.file;

import org.jspecify.annotations.NullMarked;
