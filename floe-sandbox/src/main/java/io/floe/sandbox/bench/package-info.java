/** The benchmark behind bin/bench. docs/performance.md has its method. */
@NullMarked
package io.floe.sandbox.bench;

import org.jspecify.annotations.NullMarked;
