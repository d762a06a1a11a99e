/** Arrow batches and their streams, with a statement's memory budget and cancellation. */
@NullMarked
package io.floe.batch;

import org.jspecify.annotations.NullMarked;
