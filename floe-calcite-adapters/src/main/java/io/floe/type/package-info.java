/** Column types, single values, and the text form of each value. */
@NullMarked
package io.floe.type;

import org.jspecify.annotations.NullMarked;
