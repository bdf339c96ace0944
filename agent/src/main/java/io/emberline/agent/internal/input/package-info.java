/**
 * Where an application's events come from: Spark's bus and the end of its process, or an event log.
 * Both become the same snapshots, which {@code runs} takes.
 */
package io.emberline.agent.internal.input;
