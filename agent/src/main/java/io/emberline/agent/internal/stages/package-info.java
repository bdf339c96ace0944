/**
 * What the scheduler did: the rows that tasks counted, stages, findings and the forecast. It sees
 * only what an event log holds, so a replay gives the same results.
 */
package io.emberline.agent.internal.stages;
