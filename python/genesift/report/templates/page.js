// The address says which card is open, and the history keeps the tables' filters, so Back restores both.

const states = history.state ?? {};
const remember = () => history.replaceState(states, "");
const dialog = document.querySelector("dialog");
const body = document.getElementById("card");

for (const place of document.querySelectorAll("[data-view]")) {
  const name = place.dataset.view;
  const fileName = `${document.querySelector("h1").textContent} ${name}`;
  place.replaceChildren(viewOf(layout.views[name], tables.get(name).rows, (states[name] ??= {}), remember, fileName));
}

function route() {
  remember();
  const [[kind, name] = []] = new URLSearchParams(location.hash.slice(1));
  const image = kind === "figure" && document.getElementById(`figure-${name}`)?.querySelector("img");
  if (!image && !cardNames.get(kind)?.has(name)) return dialog.close();
  dialog.classList.toggle("enlarged", !!image);
  if (!dialog.open) dialog.showModal();
  const [title, content] = image ? ["", image.cloneNode()] : cardOf(layout.cards[kind], name, body.clientWidth);
  document.getElementById("card-title").textContent = title;
  body.replaceChildren(content);
  dialog.scrollTo(0, 0);
}

addEventListener("hashchange", route);
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
dialog.addEventListener(
  "close",
  () => !dialog.open && location.hash.includes("=") && history.pushState(states, "", "#"),
);

function preparePrint() {
  document.querySelectorAll(".view").forEach((view) => view.print());
  document.querySelectorAll("#findings details, #methods details").forEach((details) => (details.open = true));
}

addEventListener("beforeprint", preparePrint);
matchMedia("print").addEventListener("change", ({ matches }) => matches && preparePrint());

for (const figure of document.querySelectorAll("figure")) {
  figure.querySelector("[download]").href = figure.querySelector("img").src;
}
document.querySelectorAll(".tools").forEach((tools) => (tools.hidden = false));
document.getElementById("copy")?.addEventListener("click", async ({ target }) => {
  try {
    await navigator.clipboard.writeText(document.getElementById("citable").innerText);
    target.textContent = "Copied";
  } catch {
    target.textContent = "The browser refused: select the text to copy it";
  }
});

route();
// The tables have just pushed the sections down.
document.getElementById(location.hash.slice(1))?.scrollIntoView();
isPreparing = false;
