package io.emberline.agent.internal.lineage.naming;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.SchemaField;
import io.emberline.facets.internal.Loss;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns Spark's types into schema fields, within limits of depth and size. Not thread-safe. */
public final class Schemas {
  static final int MAX_DEPTH = 50;
  static final int MAX_NESTED_FIELDS = 50_000;

  /** Spark derives a type's name from its class's name on every call. */
  private final Map<Class<?>, String> singletonNames = new HashMap<>();

  private int nestedFields;
  private boolean isCut;

  public List<SchemaField> of(StructType type, Problems problems) {
    nestedFields = 0;
    isCut = false;
    List<SchemaField> fields = fields(type, 0);
    if (isCut) {
      problems.add(Loss.SCHEMA_TOO_LARGE.of(MAX_DEPTH, MAX_NESTED_FIELDS));
    }
    return fields;
  }

  private List<SchemaField> fields(StructType type, int depth) {
    StructField[] members = type.fields();
    List<SchemaField> fields = new ArrayList<>(members.length);
    for (StructField member : members) {
      fields.add(field(member.name(), member.dataType(), Scala.orNull(member.getComment()), depth));
    }
    return fields;
  }

  private SchemaField field(String name, DataType type, @Nullable String comment, int depth) {
    nestedFields += depth > 0 ? 1 : 0;
    return SchemaField.of(name, nameOf(type), comment, nested(type, depth + 1));
  }

  private List<SchemaField> nested(DataType type, int depth) {
    if (!(type instanceof StructType || type instanceof ArrayType || type instanceof MapType)) {
      return List.of();
    }
    if (depth > MAX_DEPTH || nestedFields > MAX_NESTED_FIELDS) {
      isCut = true;
      return List.of();
    }
    if (type instanceof StructType) {
      return fields((StructType) type, depth);
    }
    if (type instanceof ArrayType) {
      return List.of(field("_element", ((ArrayType) type).elementType(), null, depth));
    }
    MapType map = (MapType) type;
    return List.of(
        field("key", map.keyType(), null, depth), field("value", map.valueType(), null, depth));
  }

  private String nameOf(DataType type) {
    String name = singletonNames.get(type.getClass());
    if (name == null) {
      name = type.typeName();
      if (type.getClass().getName().endsWith("Type$")) {
        singletonNames.put(type.getClass(), name);
      }
    }
    return name;
  }
}
