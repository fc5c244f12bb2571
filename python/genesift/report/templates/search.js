// Finding rows. A gene is found by any of its names, and one that has no row gets a reason.

const upper = (text) => text.toUpperCase();

const absent = tables.get("absent");
const leftOut = new Map(absent?.rows.map((row) => present(absent, ["gene", "reason"]).map(({ values }) => values[row])));
const spelled = new Map([...leftOut.keys(), ...cardNames.get("gene")].filter(Boolean).map((gene) => [upper(gene), gene]));

// Every name leads to all the names of its gene. Today's symbols come last, and so win over old names.
const synonyms = await unpack(document.getElementById("names"));
const namesOf = new Map([
  ...synonyms.flatMap((names) => names.map((name) => [upper(name), names])),
  ...synonyms.map((names) => [upper(names[0]), names]),
]);

// The gene as this data spells it, or else its symbol. Undefined for a word that names no gene.
function geneNamed(word) {
  const names = namesOf.get(upper(word)) ?? [];
  return [word, ...names].map((name) => spelled.get(upper(name))).find(Boolean) ?? names[0];
}

function whyAbsent(gene, lacking) {
  if (cardNames.get("gene").has(gene)) return lacking;
  return leftOut.has(gene) ? `was left out: ${leftOut.get(gene)}` : layout.unseen;
}

// `isShown` is what the view's other controls let through. Gives the rows, and sentences on what was not found.
function search(table, rows, isShown, query, lacking) {
  const words = [...new Set(query.split(/[\s,;]+/).filter(Boolean))];
  const texts = table.columns.filter(({ levels, isList }) => levels && !isList);
  const genes = texts.filter(({ opens }) => opens === "gene");
  const holding = (columns, test) => {
    const hits = columns.map(({ levels }) => new Set(levels.filter((level) => test(upper(level)))));
    return rows.filter((row) => columns.some(({ values }, at) => hits[at].has(values[row])));
  };
  if (!words.length) return [rows.filter(isShown), []];
  if (!genes.length) {
    // Words make up a name, such as a set's, or else are a list of names.
    const found = words.map((word) => new Set(holding(texts, (text) => text.includes(upper(word))).filter(isShown)));
    const everyWord = rows.filter((row) => found.every((each) => each.has(row)));
    return [everyWord.length ? everyWord : rows.filter((row) => found.some((each) => each.has(row))), []];
  }
  const remarks = [];
  const found = words.flatMap((word) => {
    const gene = geneNamed(word);
    if (!gene) {
      const begun = holding(texts, (text) => text.startsWith(upper(word))).filter(isShown);
      const instead = begun.length ? " These rows have a name that starts so." : "";
      remarks.push(`${word} is unknown: no gene here, and no human protein-coding gene, has that name.${instead}`);
      return begun;
    }
    const own = holding(genes, (text) => text === upper(gene));
    const isRenamed = upper(gene) !== upper(word);
    if (!own.length) remarks.push(`${isRenamed ? `${word} (${gene})` : gene} ${whyAbsent(gene, lacking)}.`);
    else if (!own.some(isShown)) remarks.push(`${gene} is hidden by the checkbox.`);
    else if (isRenamed) remarks.push(`${word} is another name of ${gene}.`);
    return own.filter(isShown);
  });
  return [[...new Set(found)].sort((a, b) => a - b), remarks];
}
