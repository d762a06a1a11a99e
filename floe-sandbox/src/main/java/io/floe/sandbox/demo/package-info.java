/** {@code bin/floe demo} and {@code bin/floe sandbox}. They reach the driver through JDBC only. */
@NullMarked
package io.floe.sandbox.demo;

import org.jspecify.annotations.NullMarked;
