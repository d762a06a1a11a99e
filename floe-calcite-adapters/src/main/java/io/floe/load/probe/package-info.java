/** Answers the gate's questions about the target by asking ClickHouse. */
@NullMarked
package io.floe.load.probe;

import org.jspecify.annotations.NullMarked;
