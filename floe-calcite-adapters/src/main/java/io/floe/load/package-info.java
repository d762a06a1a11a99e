/** Runs a load in three steps: bind, stage and publish. It owns the threads and the cleanup. */
@NullMarked
package io.floe.load;

import org.jspecify.annotations.NullMarked;
