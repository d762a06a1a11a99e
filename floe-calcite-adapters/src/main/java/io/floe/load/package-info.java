/** Joins a source, the gate, a publication and a run record, and owns their threads and cleanup. */
@NullMarked
package io.floe.load;

import org.jspecify.annotations.NullMarked;
