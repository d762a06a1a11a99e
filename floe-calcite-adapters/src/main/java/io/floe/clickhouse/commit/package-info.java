/**
 * The steps that change a target, and the evidence by which one that was interrupted is settled.
 */
@NullMarked
package io.floe.clickhouse.commit;

import org.jspecify.annotations.NullMarked;
