/** The plain values by which a load has other processes stage its rows. */
@NullMarked
package io.floe.load.task;

import org.jspecify.annotations.NullMarked;
