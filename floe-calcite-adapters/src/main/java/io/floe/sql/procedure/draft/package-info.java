/** {@code CALL floe.draft_contract}: proposes an entity and its table from a source's metadata. */
@NullMarked
package io.floe.sql.procedure.draft;

import org.jspecify.annotations.NullMarked;
