/**
 * One package for each kind of store, Spark's own files, tables and RDDs among them. Each names its
 * datasets and takes their figures, for the listener and for a replay.
 */
package io.emberline.agent.internal.stores;
