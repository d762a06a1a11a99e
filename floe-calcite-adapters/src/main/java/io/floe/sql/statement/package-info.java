/** Runs one query or one load, and holds its result. */
@NullMarked
package io.floe.sql.statement;

import org.jspecify.annotations.NullMarked;
