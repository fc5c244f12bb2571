// A table to work in: search, filter, sort, page, save and print.

// What fits across a sheet of paper besides the name: of a narrow table, and of each part of a wide one.
const [UNSPLIT_COLUMNS, SPLIT_COLUMNS] = [11, 8];

const collator = new Intl.Collator("en", { numeric: true });

function sorted(rows, { values, levels }, sign) {
  const places = new Map(levels && [...levels].sort(collator.compare).map((level, place) => [level, place]));
  const key = (row) => places.get(values[row]) ?? values[row];
  return [...rows].sort((a, b) => (values[a] === null) - (values[b] === null) || sign * (key(a) - key(b)));
}

function tableOf(columns, rows, header = ({ heading }) => heading) {
  const headers = columns.map((column, place) => {
    const className = column.levels || column.opens ? "" : "number";
    return make("th", { scope: "col", className, title: column.meaning }, header(column, place));
  });
  const lines = rows.map((row) =>
    make(
      "tr",
      {},
      columns.map((column) => cellOf(column, row)),
    ),
  );
  return make("table", {}, make("thead", {}, make("tr", {}, headers)), make("tbody", {}, lines));
}

// The controls are drawn from `state` and write to it, so that they and the rows cannot disagree.
function viewOf(view, all, state, changed, fileName) {
  const table = tables.get(view.table);
  const first = present(table, view.columns);
  const every = [...new Set([...first, ...table.columns])];
  const isOfGenes = first.some(({ opens, isList }) => opens === "gene" && !isList);
  const [flag, menu] = [view.only, view.menu].map((name) => table.named.get(name));
  const isFlagged = (row) => flag?.values[row] === "yes";
  const [remarks, count, rowsHere, printed] = [["p", "remarks"], ["output"], ["div", "scroll"], ["div", "printed"]].map(
    ([tag, className = ""]) => make(tag, { className }),
  );
  let rows = all;

  function change(changes) {
    Object.assign(state, { start: 0 }, changes);
    changed();
    show();
  }

  const button = (text, onclick) => make("button", { onclick }, text);
  // Left to itself, a browser refills controls after Back, and tells no script.
  const control = (tag, properties, ...options) => make(tag, { autocomplete: "off", ...properties }, ...options);
  const checkbox = (key, text) => {
    const onchange = ({ target }) => change({ [key]: target.checked });
    return make("label", {}, control("input", { type: "checkbox", name: key, checked: !!state[key], onchange }), text);
  };
  const previous = button("Previous", () => change({ start: state.start - layout.pageRows }));
  const next = button("Next", () => change({ start: (state.start ?? 0) + layout.pageRows }));
  const saveShown = button("Save these", () => save(`${fileName} filtered`, every, rows));

  function searchBox() {
    const placeholder = isOfGenes ? "Genes, such as TP53 HER2" : "Search";
    const oninput = ({ target }) => change({ query: target.value });
    return control("input", { type: "search", value: state.query ?? "", placeholder, ariaLabel: "Search", oninput });
  }

  function menuBox() {
    const names = [...new Set(all.map((row) => textOf(menu, row)))].filter(Boolean);
    const options = (menu.levels ? names : names.sort(collator.compare)).map((name) => new Option(name));
    const onchange = ({ target }) => change({ choice: target.value });
    const box = control(
      "select",
      { ariaLabel: menu.heading, onchange },
      new Option(`${menu.heading}: all`, ""),
      options,
    );
    return Object.assign(box, { value: state.choice ?? "" });
  }

  function sortButton({ name, heading }, place) {
    const sign = state.by === name ? state.sign : 0;
    return button(heading + ["\u00a0▼", "", "\u00a0▲"][sign + 1], () => {
      change({ by: name, sign: -sign || 1 });
      rowsHere.querySelectorAll("th button")[place].focus();
    });
  }

  function show() {
    const chosen = state.choice ? all.filter((row) => textOf(menu, row) === state.choice) : all;
    const passed = state.only ? chosen.filter(isFlagged) : chosen;
    const words = [...new Set(state.query?.match(/[^\s,;]+/g))];
    const lacking = view.lacking.replace("{last}", thousands(table.last));
    let [found, sentences] = [passed, []];
    if (words.length && isOfGenes) [found, sentences] = searchGenes(table, chosen, new Set(passed), words, lacking);
    else if (words.length) found = searchText(table, passed, words);
    rows = state.by ? sorted(found, table.named.get(state.by), state.sign) : found;
    const start = state.start ?? 0;
    const end = Math.min(start + layout.pageRows, rows.length);
    rowsHere.replaceChildren(tableOf(state.wide ? every : first, rows.slice(start, end), sortButton));
    remarks.textContent = sentences.join(" ");
    count.textContent = end ? `${thousands(start + 1)}–${thousands(end)} of ${thousands(rows.length)}` : "No rows";
    previous.disabled = start === 0;
    next.disabled = end === rows.length;
    saveShown.hidden = rows.length === all.length;
  }

  // Paper has no paging and no scrolling: it gets many rows, and every column, in as many tables as that takes.
  function print() {
    const ordered = [...rows.filter(isFlagged), ...rows.filter((row) => !isFlagged(row))];
    const shown = state.query || state.only ? rows : ordered.slice(0, view.printed);
    const [key, ...others] = every;
    printed.replaceChildren(
      make("p", { className: "quiet" }, `${thousands(shown.length)} of ${thousands(all.length)} rows.`),
    );
    const width = others.length > UNSPLIT_COLUMNS ? SPLIT_COLUMNS : UNSPLIT_COLUMNS;
    while (others.length) printed.append(tableOf([key, ...others.splice(0, width)], shown));
  }

  const isLong = all.length > layout.pageRows;
  const cut = `This page holds ${thousands(table.length)} of the ${thousands(table.total)} rows.`;
  const meanings = every.filter(({ meaning }) => meaning);
  const element = make(
    "div",
    { className: "view" },
    view.title && make("h3", {}, view.title),
    view.note && make("p", { className: "quiet" }, view.note),
    table.length < table.total && make("p", { className: "quiet" }, cut, table.file && ` ${table.file} has them all.`),
    make(
      "div",
      { className: "controls" },
      (isLong || view.table === "genes") && searchBox(),
      isLong && menu && menuBox(),
      all.some(isFlagged) && !all.every(isFlagged) && checkbox("only", `${flag.heading} only`),
      every.length > first.length && checkbox("wide", "All columns"),
      make(
        "span",
        { className: "saving" },
        saveShown,
        button("Save all", () => save(fileName, every, all)),
      ),
    ),
    remarks,
    rowsHere,
    make(
      "div",
      { className: "controls" },
      meanings.length > 0 &&
        make(
          "details",
          {},
          make("summary", {}, "What the columns mean"),
          make(
            "dl",
            {},
            meanings.flatMap(({ heading, meaning }) => [make("dt", {}, heading), make("dd", {}, meaning)]),
          ),
        ),
      isLong && make("span", { className: "paging" }, count, previous, next),
    ),
    printed,
  );
  show();
  return Object.assign(element, { print });
}
