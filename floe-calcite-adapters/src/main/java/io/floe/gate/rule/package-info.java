/** A load's contract, and the rules that judge its rows. */
@NullMarked
package io.floe.gate.rule;

import org.jspecify.annotations.NullMarked;
