/** Compiles the SQL predicate of an entity's check into a test that the gate runs. */
@NullMarked
package io.floe.sql.local.check;

import org.jspecify.annotations.NullMarked;
