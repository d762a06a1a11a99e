/** Error codes, SQLStates and redaction. Every other package may use this one. */
@NullMarked
package io.floe.error;

import org.jspecify.annotations.NullMarked;
