package io.emberline.it.harness;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.QueryExecution;

/** What the agent strongly holds, found by following references from its listener. */
public final class Retained {
  /** What exists with or without the agent, and is not followed. */
  private static final Pattern SHARED =
      Pattern.compile(
          "org\\.apache\\.spark\\.(SparkContext|SparkConf|scheduler\\.LiveListenerBus.*)"
              + "|com\\.codahale\\..*|org\\.apache\\.logging\\..*|java\\.lang\\.(Class|Module|ThreadGroup|invoke\\..*)");

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> waiting = new ArrayDeque<>();
  private long bytes;

  private Retained() {}

  /** Call it when the agent is idle. */
  public static Retained byAgentOf(SparkContext spark) throws ReflectiveOperationException {
    Retained retained = new Retained();
    retained.add(agentQueue(spark).listeners().get(0));
    while (!retained.waiting.isEmpty()) {
      retained.visit(retained.waiting.pop());
    }
    return retained;
  }

  public static AsyncEventQueue agentQueue(SparkContext spark) throws ReflectiveOperationException {
    return queue(spark, "emberline").orElseThrow();
  }

  public static Optional<AsyncEventQueue> queue(SparkContext spark, String name)
      throws ReflectiveOperationException {
    Field queues = LiveListenerBus.class.getDeclaredField("queues");
    queues.setAccessible(true);
    return ((List<?>) queues.get(spark.listenerBus()))
        .stream()
            .map(AsyncEventQueue.class::cast)
            .filter(queue -> queue.name().equals(name))
            .findFirst();
  }

  /** The objects' size with compressed pointers, to within their padding. */
  public long bytes() {
    return bytes;
  }

  /** The plans, RDDs and sessions among them, by class. */
  public Set<String> sparkState() {
    return seen.stream()
        .filter(
            o ->
                o instanceof TreeNode
                    || o instanceof RDD
                    || o instanceof SparkSession
                    || o instanceof QueryExecution)
        .map(o -> o.getClass().getSimpleName())
        .collect(Collectors.toSet());
  }

  private void add(Object object) {
    boolean isShared =
        object == null
            || object instanceof Thread
            || object instanceof ClassLoader
            || SHARED.matcher(object.getClass().getName()).matches();
    if (!isShared && seen.add(object)) {
      waiting.push(object);
    }
  }

  private void visit(Object object) throws IllegalAccessException {
    Class<?> type = object.getClass();
    bytes += 16;
    if (type.isArray()) {
      bytes += Array.getLength(object) * sizeOf(type.getComponentType());
      if (object instanceof Object[]) {
        Arrays.asList((Object[]) object).forEach(this::add);
      }
    }
    for (; type != null && type != Reference.class; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          bytes += sizeOf(field.getType());
          add(
              !field.getType().isPrimitive() && field.trySetAccessible()
                  ? field.get(object)
                  : null);
        }
      }
    }
  }

  private static long sizeOf(Class<?> type) {
    if (type == long.class || type == double.class) {
      return 8;
    }
    return type == byte.class || type == boolean.class ? 1 : 4;
  }
}
