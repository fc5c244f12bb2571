// What opens for a gene, a subgroup, a sample or a set.

// The bar beside a p-value is full at this many zeros.
const FULL_EVIDENCE = 10;

// A sentence's parts, with the row's values between them. Nothing if a value is missing.
function filled(template, table, row) {
  const values = template.split(/\{(\w+)\}/).map((part, at) => {
    const column = table.named.get(part);
    return at % 2 ? (column && textOf(column, row)) || null : part;
  });
  return values.includes(null) ? [] : values.map((part, at) => (at % 2 ? make("b", {}, part) : part));
}

function factsOf(facts, table, row) {
  const lines = present(table, facts.columns)
    .filter(({ values }) => values[row] !== null)
    .map((column) => {
      const cell = Object.assign(cellOf(column, row), { className: "" });
      const bounds = present(table, [`${column.name}_low`, `${column.name}_high`]).map((bound) => textOf(bound, row));
      if (bounds.length) cell.append(` (${bounds.join(" to ")})`);
      if (column.name.startsWith("p_")) {
        cell.style.setProperty(
          "--bar",
          `${(-100 * Math.log10(column.values[row] || Number.MIN_VALUE)) / FULL_EVIDENCE}%`,
        );
      }
      const meaning = make("td", { className: "quiet" }, column.meaning);
      return make("tr", {}, make("th", { scope: "row" }, column.heading), cell, meaning);
    });
  return (
    lines.length > 0 &&
    make("div", {}, facts.title && make("h3", {}, facts.title), make("table", { className: "facts" }, lines))
  );
}

// The card's title and its parts, for a body `width` pixels wide.
function cardOf(card, name, width) {
  const table = tables.get(card.table);
  const [row] = rowsHolding(table, [card.key], name);
  const title = card.title + name;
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
  const sentences = lines.flatMap(({ text }) => filled(`${text} `, table, row));
  return [title, make("div", {}, make("p", { className: "verdict" }, sentences), parts)];
}
