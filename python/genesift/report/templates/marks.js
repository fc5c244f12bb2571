// A card's picture: some rows of a table as marks on stems.

// In pixels: the room that an upright name needs. Along a protein, only the tallest marks get one.
const NAME_WIDTH = 13;
const MOST_NAMED_SITES = 8;
const MARGIN = { left: 44, right: 24, top: 58, bottom: 34 };
const HEIGHT = 250;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function marksOf(marks, all, width) {
  const [x, y, label, kind, end] = ["x", "y", "label", "kind", "end"].map((key) =>
    tables.get(marks.table).named.get(marks[key]),
  );
  const rows = (end ? all : all.slice(0, (width - MARGIN.left - MARGIN.right) / NAME_WIDTH)).filter(
    (row) => y.values[row] !== null,
  );
  const valuesOf = (column) => rows.map((row) => column?.values[row] ?? 0);
  const right = Math.max(...valuesOf(x), ...valuesOf(end));
  const [low, high] = [Math.min(0, ...valuesOf(y)), Math.max(0, ...valuesOf(y))];
  const across = (value) => MARGIN.left + (value / right) * (width - MARGIN.left - MARGIN.right);
  const up = (value) => MARGIN.top + ((high - value) / (high - low || 1)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const text = (words, at, down, anchor, more = {}) =>
    shape("text", { x: at, y: down, "text-anchor": anchor, ...more }, words);
  const upright = (at, down) => ({ transform: `rotate(-90 ${at} ${down})` });

  const svg = shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": marks.title });
  svg.append(
    shape("path", { d: `M${across(0)} ${up(high)}V${up(low)}M${across(0)} ${up(0)}H${across(right)}`, stroke: "#222" }),
    ...[...new Set([low, 0, high])].map((value) =>
      text(Number(value.toPrecision(3)), across(0) - 5, up(value) + 4, "end"),
    ),
    ...[0, right].map((value) => text(thousands(value), across(value), up(low) + 15, "middle")),
    text(x.heading, across(right / 2), HEIGHT - 6, "middle"),
    text(y.heading, 12, up((low + high) / 2), "middle", upright(12, up((low + high) / 2))),
  );
  const named = [];
  for (const row of sorted(rows, y, -1)) {
    const [at, top, name] = [across(x.values[row]), up(y.values[row]), textOf(label, row)];
    const tip = shape("title", {}, `${name}: ${textOf(y, row)}`);
    svg.append(
      shape("path", { d: `M${at} ${up(0)}V${top}`, stroke: "#c4c4c4" }),
      shape("circle", { cx: at, cy: top, r: 3.5, fill: marks.colours[kind.values[row]] }, tip),
    );
    if (!end || (named.length < MOST_NAMED_SITES && named.every((other) => Math.abs(other - at) > NAME_WIDTH))) {
      named.push(at);
      svg.append(text(name, at + 4, top - 7, "start", upright(at + 4, top - 7)));
    }
  }
  const legend = [...new Set(valuesOf(kind))].flatMap((each) => [
    make("span", { style: `color: ${marks.colours[each]}` }, " ● "),
    each,
  ]);
  return make(
    "div",
    { className: "marks" },
    make("h3", {}, marks.title),
    svg,
    make("p", { className: "quiet" }, legend),
  );
}
