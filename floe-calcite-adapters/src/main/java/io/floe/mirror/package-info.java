/** Finds the tables of a mirror's source, and makes an entity of each. */
@NullMarked
package io.floe.mirror;

import org.jspecify.annotations.NullMarked;
