/** A batch goes in, and accepted and rejected rows come out. No I/O happens here. */
@NullMarked
package io.floe.gate;

import org.jspecify.annotations.NullMarked;
