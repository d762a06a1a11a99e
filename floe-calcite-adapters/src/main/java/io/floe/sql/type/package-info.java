/** Calcite's type system, set so that planning never narrows a value. */
@NullMarked
package io.floe.sql.type;

import org.jspecify.annotations.NullMarked;
