/**
 * Reads plans as Spark prints them for its UI and its event log. That text is all that a replay
 * has, and all that the stages need.
 */
package io.emberline.agent.internal.plantext;
