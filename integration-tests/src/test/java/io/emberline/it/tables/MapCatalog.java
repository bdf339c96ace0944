package io.emberline.it.tables;

import io.emberline.it.harness.EmptyTable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A V2 catalog of empty tables, kept in memory. */
@SuppressWarnings("deprecation")
public final class MapCatalog implements TableCatalog {
  private final Map<Identifier, Table> tables = new ConcurrentHashMap<>();
  private String name;

  @Override
  public void initialize(String catalogName, CaseInsensitiveStringMap options) {
    name = catalogName;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    return tables.keySet().toArray(new Identifier[0]);
  }

  @Override
  public Table loadTable(Identifier id) throws NoSuchTableException {
    if (!tables.containsKey(id)) {
      throw new NoSuchTableException(id);
    }
    return tables.get(id);
  }

  @Override
  public Table createTable(
      Identifier id, StructType schema, Transform[] partitions, Map<String, String> properties) {
    tables.put(id, new EmptyTable(id.toString(), schema, properties));
    return tables.get(id);
  }

  @Override
  public Table alterTable(Identifier id, TableChange... changes) {
    TableChange.AddColumn added = (TableChange.AddColumn) changes[0];
    Table old = tables.get(id);
    return createTable(
        id, old.schema().add(added.fieldNames()[0], added.dataType()), null, old.properties());
  }

  @Override
  public boolean dropTable(Identifier id) {
    return tables.remove(id) != null;
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    tables.put(to, tables.remove(from));
  }
}
