/** Tables as the planner sees them, each with the work that it can take over. */
@NullMarked
package io.floe.sql.relation;

import org.jspecify.annotations.NullMarked;
