/**
 * What a run reads and writes: its datasets, their figures and the sources of their columns. It
 * walks live and logged plans, and asks {@code stores} about each place that it finds.
 */
package io.emberline.agent.internal.lineage;
