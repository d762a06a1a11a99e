package io.floe.ledger;

import io.floe.error.TargetState;

/**
 * The last run that tried a load key on a target.
 *
 * @param location what a user deletes to free the key
 */
public record LoadKeyUse(String runId, TargetState state, String location) {}
