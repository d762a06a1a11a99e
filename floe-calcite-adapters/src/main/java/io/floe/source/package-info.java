/** Databases to read: SQL text goes in, and batches come out. */
@NullMarked
package io.floe.source;

import org.jspecify.annotations.NullMarked;
