// Long lists of objects come as one list for each field: see PackedRows.java.

/** With `items`, a value says how many of them belong to its row. @typedef {{values: unknown[], differences?: true, items?: PackedRows}} PackedField */
/** @typedef {{count: number, columns: Record<string, PackedField>}} PackedRows */

/** @param {PackedRows} packed @returns {unknown[]} */
export function unpack({count, columns}) {
  /** @type {Record<string, unknown>[]} */
  const rows = Array.from({length: count}, () => ({}));
  for (const [field, {values, differences, items}] of Object.entries(columns)) {
    const nested = items && unpack(items);
    let total = 0;
    for (let row = 0; row < count; row++) {
      const value = values[row];
      if (value === null || (nested && value === 0)) continue;
      const before = total;
      if (nested || differences) total += Number(value);
      rows[row][field] = nested ? nested.slice(before, total) : differences ? total : value;
    }
  }
  return rows;
}
