/**
 * What keeps the agent's failures from the job, and the job's secrets from the events. Every other
 * package may use it.
 */
package io.emberline.agent.internal.guard;
