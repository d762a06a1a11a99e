/** What binding a load gives: all that is needed to run it. */
@NullMarked
package io.floe.load.plan;

import org.jspecify.annotations.NullMarked;
