/** The options by which targets are chosen, created and kept in step with their sources. */
@NullMarked
package io.floe.config.sync;

import org.jspecify.annotations.NullMarked;
