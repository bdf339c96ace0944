package io.emberline.agent.internal.guard.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.settings.internal.Redactor;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds the literals that the keys and initialisation vectors of a plan's ciphers are made of. */
public final class CipherKeys {
  private static final Accessor NAME_PARTS = Accessor.method(UnresolvedFunction.class, "nameParts");
  private static final int KEY = 1;
  private static final int VECTOR = 4;

  private CipherKeys() {}

  /** Returns them in each form in which Spark or a program may print them. */
  public static List<String> inPlan(Collection<LogicalPlan> nodes) {
    Deque<Expression> arguments = new ArrayDeque<>(0);
    for (LogicalPlan node : nodes) {
      if (mayHoldCipher(node)) {
        addSecretArguments(node, arguments);
      }
    }
    return arguments.isEmpty() ? List.of() : literalsBelow(arguments, definitions(nodes));
  }

  /** For an event log, which has only the text of a plan. */
  public static List<String> inText(String plan) {
    List<String> keys = new ArrayList<>();
    for (String key : Redactor.cipherKeysIn(plan)) {
      if (key.matches("0x(?:\\p{XDigit}{2})++")) {
        byte[] bytes = new byte[key.length() / 2 - 1];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) Integer.parseInt(key.substring(2 * i + 2, 2 * i + 4), 16);
        }
        addForms(bytes, keys);
      } else {
        keys.add(key);
      }
    }
    return keys;
  }

  /** Spark has cached the answer, so a plan without such functions costs nothing. */
  private static boolean mayHoldCipher(TreeNode<?> node) {
    return node.containsPattern(TreePattern.RUNTIME_REPLACEABLE())
        || node.containsPattern(TreePattern.UNRESOLVED_FUNCTION());
  }

  private static void addSecretArguments(LogicalPlan node, Deque<Expression> arguments) {
    Deque<Expression> waiting = new ArrayDeque<>(Plans.expressions(node));
    while (!waiting.isEmpty()) {
      Expression next = waiting.pop();
      if (mayHoldCipher(next)) {
        List<Expression> children = Plans.children(next);
        waiting.addAll(children);
        String function = functionOf(next);
        boolean encrypts = function.endsWith("aesencrypt");
        if ((encrypts || function.endsWith("aesdecrypt")) && children.size() > KEY) {
          arguments.add(children.get(KEY));
        }
        if (encrypts && children.size() > VECTOR) {
          arguments.add(children.get(VECTOR));
        }
      }
    }
  }

  private static String functionOf(Expression call) {
    String name =
        call instanceof UnresolvedFunction
            ? String.join(".", NAME_PARTS.list(call, String.class)).replace("_", "")
            : Scala.className(call);
    return name.toLowerCase(Locale.ROOT);
  }

  /** A key may be a column that an earlier step made of a literal. */
  private static Map<ExprId, Expression> definitions(Collection<LogicalPlan> nodes) {
    Map<ExprId, Expression> definitions = new HashMap<>();
    for (LogicalPlan node : nodes) {
      for (Expression expression : Plans.expressions(node)) {
        if (expression instanceof Alias) {
          definitions.put(((Alias) expression).exprId(), expression);
        }
      }
    }
    return definitions;
  }

  private static List<String> literalsBelow(
      Deque<Expression> waiting, Map<ExprId, Expression> definitions) {
    List<String> keys = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Expression next = waiting.pop();
      Object value = next instanceof Literal ? ((Literal) next).value() : null;
      if (value instanceof byte[]) {
        addForms((byte[]) value, keys);
      } else if (value instanceof UTF8String) {
        addForms(((UTF8String) value).getBytes(), keys);
      } else if (next instanceof AttributeReference) {
        Expression definition = definitions.remove(((AttributeReference) next).exprId());
        waiting.addAll(definition == null ? List.of() : List.of(definition));
      } else {
        waiting.addAll(Plans.children(next));
      }
    }
    return keys;
  }

  private static void addForms(byte[] key, List<String> forms) {
    forms.add(new String(key, UTF_8));
    if (key.length >= Long.BYTES) {
      String hex = String.format("%0" + 2 * key.length + "x", new BigInteger(1, key));
      forms.add(hex);
      forms.add(hex.toUpperCase(Locale.ROOT));
      forms.add(Base64.getEncoder().encodeToString(key));
    }
  }
}
