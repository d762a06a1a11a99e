/** What is stored under {@code report.path}: a record of each run, and its rejected rows. */
@NullMarked
package io.floe.run;

import org.jspecify.annotations.NullMarked;
