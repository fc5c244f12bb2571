// The page's tables, and their cells as text and as elements. Users' text only ever enters as text nodes.

const layout = JSON.parse(document.getElementById("layout").textContent);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// Tools print a page or take its picture at "load". Images that keep failing hold that back until the tables are in.
let isPreparing = true;
const holdLoad = () => isPreparing && make("img", { onerror: holdLoad, src: "data:," });
addEventListener("error", () => (isPreparing = false));
holdLoad();

function unpack(script) {
  const text = atob(script.textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// A column's values are numbers or text, and null where missing. A row is a position in them.
async function readTable(script) {
  const [about, numbers] = await unpack(script);
  const columns = about.columns.map((column, at) => {
    const values = numbers[`c${at}`];
    return { ...column, values: column.levels ? values.map((code) => column.levels[code] ?? null) : values };
  });
  const rows = Array.from({ length: about.length }, (_, row) => row);
  return [script.dataset.table, { ...about, columns, rows, named: new Map(columns.map((each) => [each.name, each])) }];
}

const tables = new Map(await Promise.all([...document.querySelectorAll("[data-table]")].map(readTable)));

function present(table, names) {
  return names.map((name) => table.named.get(name)).filter(Boolean);
}

function rowsHolding(table, keys, name) {
  const columns = present(table, keys);
  return table.rows.filter((row) => columns.some(({ values }) => String(values[row]) === name));
}

const thousands = (number) => number.toLocaleString("en", { maximumFractionDigits: 0 });

function textOf(column, row) {
  const value = column.values[row];
  if (value === null || column.levels) return value ?? "";
  if (column.isShare) return value > 0 && value < 0.005 ? "<1%" : `${Math.round(100 * value)}%`;
  if (column.isWhole || Math.abs(value) >= 100) return thousands(value);
  return value && Math.abs(value) < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

// For each kind of card, the names that have one.
const cardNames = new Map(
  Object.entries(layout.cards).map(([kind, { table, key }]) => [
    kind,
    new Set(tables.get(table)?.named.get(key)?.values.map(String)),
  ]),
);

function link(kind, name) {
  if (!cardNames.get(kind)?.has(name)) return name;
  return make("a", { href: `#${kind}=${encodeURIComponent(name)}`, className: kind === "gene" ? "italic" : "" }, name);
}

function cellOf(column, row) {
  const text = textOf(column, row);
  const cell = make("td", { className: column.levels || column.opens ? "" : "number" });
  if (column.name === "cohort" && Object.hasOwn(layout.links, text)) {
    cell.append(make("a", { href: layout.links[text] }, text));
  } else {
    const names = column.isList ? text.split(", ") : [text];
    cell.append(...names.flatMap((name, at) => [at ? ", " : "", link(column.opens, name)]));
  }
  if (column.isShare) cell.style.setProperty("--bar", `${100 * column.values[row]}%`);
  return cell;
}

// Text that a spreadsheet would run as a formula gets an apostrophe, as in the .tsv files.
function csvCell(value) {
  if (typeof value === "number") return String(Number(value.toPrecision(12)));
  return value === null ? "" : `"${value.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
}

function save(name, columns, rows) {
  const lines = [columns.map(({ heading }) => heading), ...rows.map((row) => columns.map(({ values }) => values[row]))];
  // Without the byte order mark, Excel does not read UTF-8.
  const file = new Blob(["\ufeff", ...lines.map((cells) => `${cells.map(csvCell)}\r\n`)], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: `${name}.csv` }).click();
}
