/**
 * The life of a run, from its first snapshot to its ending, and the events that it sends. It knows
 * nothing of plans or stores.
 */
package io.emberline.agent.internal.runs;
