/** From a parsed statement to a plan: validation, pushdown, and the rule that puts in the gate. */
@NullMarked
package io.floe.sql.plan;

import org.jspecify.annotations.NullMarked;
