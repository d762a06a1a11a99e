/**
 * The stream of Arrow batches that every statement is made of: column types, values, the memory
 * budget and cancellation.
 */
@NullMarked
package io.floe.batch;

import org.jspecify.annotations.NullMarked;
