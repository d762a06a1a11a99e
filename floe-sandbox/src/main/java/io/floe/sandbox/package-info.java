/** Real database servers on loopback, each in a temporary folder that it removes when closed. */
@NullMarked
package io.floe.sandbox;

import org.jspecify.annotations.NullMarked;
