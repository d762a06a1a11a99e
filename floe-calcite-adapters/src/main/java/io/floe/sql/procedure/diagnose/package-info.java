/** {@code CALL floe.diagnose()}: tries all that a load needs, and changes nothing. */
@NullMarked
package io.floe.sql.procedure.diagnose;

import org.jspecify.annotations.NullMarked;
