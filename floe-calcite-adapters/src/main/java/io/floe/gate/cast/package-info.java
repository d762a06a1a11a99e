/** Converts the query's values to the target's types, exactly or not at all. */
@NullMarked
package io.floe.gate.cast;

import org.jspecify.annotations.NullMarked;
