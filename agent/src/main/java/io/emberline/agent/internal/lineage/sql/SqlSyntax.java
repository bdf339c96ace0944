package io.emberline.agent.internal.lineage.sql;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.sf.jsqlparser.Model;
import org.jspecify.annotations.Nullable;

/**
 * Lists the parts of any node of JSqlParser's tree by its fields. The library's visitors skip
 * parts, such as the subquery of ANY and the arguments of SUBSTRING, and with them tables.
 */
final class SqlSyntax {
  /** Taken from a class, because the library is relocated. */
  private static final String LIBRARY = Model.class.getPackageName();

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> level = type;
              level != null && !level.isEnum() && level.getName().startsWith(LIBRARY);
              level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
              // A transient field points back into the parse tree.
              if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                field.setAccessible(true);
                fields.add(field);
              }
            }
          }
          return fields;
        }
      };

  private SqlSyntax() {}

  static List<Object> parts(Object node) {
    List<Object> parts = new ArrayList<>();
    if (node instanceof Collection) {
      parts.addAll((Collection<?>) node);
    } else if (node instanceof Map.Entry) {
      parts.add(((Map.Entry<?, ?>) node).getKey());
      parts.add(((Map.Entry<?, ?>) node).getValue());
    }
    for (Field field : FIELDS.get(node.getClass())) {
      try {
        parts.add(field.get(node));
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    parts.removeIf(Objects::isNull);
    return parts;
  }

  /** The parser gives null for a list that the text leaves out. */
  static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
