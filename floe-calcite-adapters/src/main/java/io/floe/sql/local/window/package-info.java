/** Window functions, over rows in the form in which local operators carry them. */
@NullMarked
package io.floe.sql.local.window;

import org.jspecify.annotations.NullMarked;
