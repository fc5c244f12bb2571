// Finding rows. A gene is found by any of its names, and one that has no row gets a reason.

const upper = (text) => text.toUpperCase();

const absent = tables.get("absent");
const leftOut = new Map(
  absent?.rows.map((row) => present(absent, ["gene", "reason"]).map(({ values }) => values[row])),
);
const spelled = new Map(
  [...leftOut.keys(), ...cardNames.get("gene")].filter(Boolean).map((gene) => [upper(gene), gene]),
);

// Every name leads to all the names of its gene. Today's symbols come last, and so win over old names.
const { names: synonyms } = await unpack(document.getElementById("names"));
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
  if (leftOut.has(gene)) return `was left out: ${leftOut.get(gene)}`;
  const analysed = tables.get(layout.cards.gene.table);
  return analysed?.length < analysed?.total ? `${lacking}, or ${layout.unseen}` : layout.unseen;
}

function rowsWhere(columns, rows, test) {
  const hits = columns.map((column) => new Set(column.levels.filter((level) => test(upper(level), column))));
  return rows.filter((row) => columns.some(({ values }, at) => hits[at].has(values[row])));
}

// The words make up one name, such as a set's, or else are a list of names.
function searchText(table, rows, words) {
  const texts = table.columns.filter(({ levels }) => levels);
  const found = words.map((word) => {
    const gene = upper(geneNamed(word) ?? word);
    const holds = (text, { isList }) => (isList ? text.split(", ").includes(gene) : text.includes(upper(word)));
    return new Set(rowsWhere(texts, rows, holds));
  });
  const everyWord = rows.filter((row) => found.every((each) => each.has(row)));
  return everyWord.length ? everyWord : rows.filter((row) => found.some((each) => each.has(row)));
}

// The rows of the genes among those that `passed` the checkbox, and sentences on the genes that have none.
function searchGenes(table, rows, passed, words, lacking) {
  const columns = table.columns.filter(({ opens, isList }) => opens === "gene" && !isList);
  const remarks = [];
  const found = new Set(
    words.flatMap((word) => {
      const gene = geneNamed(word);
      if (!gene) {
        const begun = rowsWhere(columns, [...passed], (text) => text.startsWith(upper(word)));
        const instead = begun.length ? " Names that start so are shown." : "";
        remarks.push(`${word} is unknown: no gene here, and no human protein-coding gene, has that name.${instead}`);
        return begun;
      }
      const own = rowsWhere(columns, rows, (text) => text === upper(gene));
      const isRenamed = upper(gene) !== upper(word);
      if (!own.length) remarks.push(`${isRenamed ? `${word} (${gene})` : gene} ${whyAbsent(gene, lacking)}.`);
      else if (!own.some((row) => passed.has(row))) remarks.push(`${gene} is hidden by the checkbox.`);
      else if (isRenamed) remarks.push(`${word} is another name of ${gene}.`);
      return own;
    }),
  );
  return [[...passed].filter((row) => found.has(row)), remarks];
}
