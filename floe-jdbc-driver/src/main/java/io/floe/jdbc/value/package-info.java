/** Converts between the engine's values and JDBC's. It is not part of the public API. */
@NullMarked
package io.floe.jdbc.value;

import org.jspecify.annotations.NullMarked;
