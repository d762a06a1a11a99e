/** Databases to read: SQL text goes in, batches come out. */
@NullMarked
package io.floe.source;

import org.jspecify.annotations.NullMarked;
