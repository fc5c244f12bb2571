"use strict";

// A column's texts come in ascending order of value, so rows sort by their codes. A code of -1 is a missing value.
function enliven(section) {
  const find = (selector) => section.querySelector(selector);
  const { columns, page, choice } = JSON.parse(find("script").textContent);
  const [search, menu, previous, next] = ["input", "select", ".previous", ".next"].map(find);
  const headers = [...section.querySelectorAll("th")];
  const everyRow = columns[0].codes.map((_, row) => row);
  const searched = columns
    .filter((column) => !column.numeric)
    .map(({ name, codes, texts }) => ({ name, codes, texts: texts.map((text) => text.toLowerCase()) }));
  const chosen = columns.find((column) => column.name === choice);
  let rows = everyRow;
  let start = 0;
  let order = null;

  function rowsWhere(test) {
    const hits = searched.map(({ texts }) => texts.map(test));
    return (row) => searched.some(({ codes }, column) => hits[column][codes[row]]);
  }

  function select() {
    const query = search.value.trim().toLowerCase();
    rows = everyRow.filter((row) => !menu?.value || chosen.codes[row] === Number(menu.value));
    for (const word of query.split(/\s+/).filter(Boolean)) {
      rows = rows.filter(rowsWhere((text) => text.includes(word)));
    }
    if (order) {
      const { codes } = columns[order.column];
      rows.sort((a, b) => (codes[a] < 0) - (codes[b] < 0) || order.sign * (codes[a] - codes[b]));
    } else if (query) {
      // A search for MET shows MET before METTL3.
      const { codes, texts } = searched.find(({ name }) => name === "gene") ?? searched[0];
      rows.sort((a, b) => (texts[codes[b]] === query) - (texts[codes[a]] === query));
    }
    show(0);
  }

  function show(first) {
    start = first;
    const end = Math.min(start + page, rows.length);
    const body = find("tbody");
    body.replaceChildren();
    for (const row of rows.slice(start, end)) {
      const line = body.insertRow();
      for (const { texts, codes, numeric } of columns) {
        const text = texts[codes[row]] ?? "";
        Object.assign(line.insertCell(), { textContent: text, title: text, className: numeric ? "number" : "" });
      }
    }
    const [from, to, total] = [start + 1, end, rows.length].map((count) => count.toLocaleString("en"));
    find("output").textContent = rows.length ? `${from}–${to} of ${total}` : "No row matches";
    previous.disabled = start === 0;
    next.disabled = end === rows.length;
  }

  headers.forEach((header, column) => {
    header.addEventListener("click", () => {
      order = { column, sign: order?.column === column ? -order.sign : 1 };
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
      select();
    });
  });
  if (menu) {
    new Set(chosen.codes).forEach((code) => menu.add(new Option(chosen.texts[code], code)));
    menu.addEventListener("change", select);
  }
  search.addEventListener("input", select);
  previous.addEventListener("click", () => show(start - page));
  next.addEventListener("click", () => show(start + page));
  find(".controls").hidden = false;
  select();
}

document.querySelectorAll(".searchable").forEach(enliven);

for (const figure of document.querySelectorAll("figure")) {
  Object.assign(figure.querySelector("a"), { href: figure.querySelector("img").src, hidden: false });
}

const copy = document.getElementById("copy");
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", () => {
  navigator.clipboard.writeText(document.getElementById("citable").innerText).then(
    () => (copy.textContent = "Copied"),
    () => (copy.textContent = "The browser refused: select the text to copy it"),
  );
});
