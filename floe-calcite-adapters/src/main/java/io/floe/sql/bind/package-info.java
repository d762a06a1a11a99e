/** Binds an INSERT or an entity to its target and its contract, which gives a load plan. */
@NullMarked
package io.floe.sql.bind;

import org.jspecify.annotations.NullMarked;
