// What opens for a gene, a subgroup, a sample or a set.

// The bar beside a p-value is full at this many zeros.
const FULL_EVIDENCE = 10;

// The sentence with the row's values in it, or nothing if one is missing.
function filled(template, table, row) {
  const values = template.split(/\{(\w+)\}/).map((part, at) => {
    const column = table.named.get(part);
    return at % 2 ? (column && textOf(column, row)) || null : part;
  });
  return values.includes(null) ? "" : values.join("");
}

function factsOf(facts, table, row) {
  const lines = present(table, facts.columns)
    .filter(({ values }) => values[row] !== null)
    .map((column) => {
      const cell = Object.assign(cellOf(column, row), { className: "" });
      cell.append(filled(` ({${column.name}_low} to {${column.name}_high})`, table, row));
      if (column.name.startsWith("p_")) {
        cell.style.setProperty("--bar", `${(-100 * Math.log10(column.values[row] || Number.MIN_VALUE)) / FULL_EVIDENCE}%`);
      }
      const meaning = make("td", { className: "quiet" }, column.meaning);
      return make("tr", {}, make("th", { scope: "row" }, column.heading), cell, meaning);
    });
  return lines.length > 0 && make("div", {}, facts.title && make("h3", {}, facts.title), make("table", { className: "facts" }, lines));
}

// The card's title and its parts, for a body `width` pixels wide.
function cardOf(card, name, width) {
  const table = tables.get(card.table);
  const [row] = rowsHolding(table, [card.key], name);
  const title = filled(card.title, table, row);
  const holds = ({ when }) => Object.entries(when).every(([key, value]) => table.named.get(key)?.values[row] === value);
  const lines = card.parts.filter((part) => part.type === "Line" && holds(part));
  const parts = card.parts.map((part) => {
    if (part.type === "Facts") return factsOf(part, table, row);
    const source = tables.get(part.table);
    const rows = source ? rowsHolding(source, part.keys?.length ? part.keys : [card.key], name) : [];
    if (!rows.length) return null;
    if (part.type === "Marks") return marksOf(part, rows, width);
    const only = rows.some((each) => source.named.get(part.only)?.values[each] === "yes");
    return viewOf(part, rows, { only }, () => {}, `${title} ${part.table}`);
  });
  const sentences = lines.map(({ text }) => filled(text, table, row)).join(" ");
  return [title, make("div", {}, make("p", { className: "verdict" }, sentences), parts)];
}
