package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import org.jspecify.annotations.Nullable;

/** Understands the logged text of one family of commands. */
interface CommandReader {
  /**
   * Returns null for a command of another family.
   *
   * @param kind the node's kind, without what a vendor adds to it
   */
  LoggedWrite.@Nullable Builder read(LoggedNode node, String kind, Arguments arguments);
}
