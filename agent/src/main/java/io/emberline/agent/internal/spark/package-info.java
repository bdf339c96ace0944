/**
 * Reads those of Spark's objects that differ between its versions. It probes for a member, and
 * never asks for a version number.
 */
package io.emberline.agent.internal.spark;
