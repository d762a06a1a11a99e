/** {@code CALL floe.diagnose()}: tries all that a load needs, and changes nothing. */
@NullMarked
package io.floe.sql.diagnose;

import org.jspecify.annotations.NullMarked;
