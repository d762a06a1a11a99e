/** Runs the tasks of floe run's loads on Spark. */
@NullMarked
package io.floe.spark;

import org.jspecify.annotations.NullMarked;
