/** Where runs are recorded, and who is told of them. */
@NullMarked
package io.floe.config.report;

import org.jspecify.annotations.NullMarked;
