/** What is kept of runs: records, rejects, load keys, watermarks, turns and staging tables. */
@NullMarked
package io.floe.ledger;

import org.jspecify.annotations.NullMarked;
