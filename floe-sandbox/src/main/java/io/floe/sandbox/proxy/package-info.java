/** A proxy that breaks chosen HTTP requests, for tests of what a load does then. */
@NullMarked
package io.floe.sandbox.proxy;

import org.jspecify.annotations.NullMarked;
