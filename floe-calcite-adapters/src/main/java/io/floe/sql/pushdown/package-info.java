/** Writes as much of a query in a source's own SQL as gives the same answer there. */
@NullMarked
package io.floe.sql.pushdown;

import org.jspecify.annotations.NullMarked;
