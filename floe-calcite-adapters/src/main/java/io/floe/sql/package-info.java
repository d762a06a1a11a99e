/** A session and its statements. This package and those below it are the only users of Calcite. */
@NullMarked
package io.floe.sql;

import org.jspecify.annotations.NullMarked;
