/** Finds keys that came earlier in a load, or that the target already holds. */
@NullMarked
package io.floe.gate.key;

import org.jspecify.annotations.NullMarked;
