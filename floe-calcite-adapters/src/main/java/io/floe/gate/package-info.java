/** Casts and rules: a batch goes in, accepted and rejected rows come out. No I/O happens here. */
@NullMarked
package io.floe.gate;

import org.jspecify.annotations.NullMarked;
