/** The command line behind {@code bin/floe}. It reaches the driver through JDBC only. */
@NullMarked
package io.floe.cli;

import org.jspecify.annotations.NullMarked;
