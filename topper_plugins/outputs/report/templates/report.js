// Searches, sorts and pages the table. Python drew the pictures; this only unpacks and shows them.

const PAGE_SIZE = 100;
const FILTERS = {
  all: () => true,
  helix: (protein) => protein.helices > 0,
  soluble: (protein) => protein.helices === 0,
  signal: (protein) => protein.signal,
  disputed: (protein) => protein.agreement < 1,
  noted: (protein) => protein.notes > 0,
};

const $ = (selector) => document.querySelector(selector);
const blocks = document.querySelectorAll(".block");
const blockSize = Number($("#rows").dataset.blockSize);
const proteins = JSON.parse($("#rows").textContent).map((fields, index) => {
  const [id, length, openEnded, helices, side, signal, agreeing, votes, reliability, notes] = fields;
  const derived = { start: signal ? "signal" : side, agreement: agreeing / votes, lowerId: id.toLowerCase() };
  return { index, id, length, openEnded, helices, signal, agreeing, votes, reliability, notes, ...derived };
});

let listed = proteins;
let order = { key: "id", direction: 1 };
let page = 0;
let chosen;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children); // a string becomes text, never markup
  return node;
}

const tableRow = (cells) => element("tr", ...cells.map((cell) => element("td", cell)));

function proteinRow(protein) {
  const name = element("button", protein.id);
  const reliability = element("span", protein.reliability.toFixed(2));
  name.title = protein.id;
  reliability.style.setProperty("--share", protein.reliability);
  const length = `${protein.openEnded ? "≥ " : ""}${protein.length}`;
  const row = tableRow([name, length, protein.helices, protein.start, `${protein.agreeing}/${protein.votes}`, reliability]);
  row.setAttribute("aria-current", protein === chosen);
  row.onclick = () => goTo(protein, { focus: true });
  return row;
}

function showPage(number) {
  page = number;
  const first = page * PAGE_SIZE;
  const shown = listed.slice(first, first + PAGE_SIZE);
  const [from, to, total] = [first + 1, first + shown.length, listed.length].map((n) => n.toLocaleString("en"));
  $("#proteins tbody").replaceChildren(...shown.map(proteinRow));
  $("#count").textContent = shown.length ? `${from} to ${to} of ${total}` : "No protein matches";
  $("#previous").disabled = page === 0;
  $("#next").disabled = first + PAGE_SIZE >= listed.length;
}

function turnTo(number) {
  showPage(number);
  $(".list .scroll").scrollTop = 0;
}

function relist() {
  const words = $("#search").value.toLowerCase().split(/[\s,]+/).filter(Boolean);
  const matches = (protein) => !words.length || words.some((word) => protein.lowerId.includes(word));
  const { key, direction } = order;
  listed = proteins.filter(FILTERS[$("#filter").value]).filter(matches);
  listed.sort((a, b) => direction * ((a[key] > b[key]) - (a[key] < b[key])));
  if (listed.length && !listed.slice(0, PAGE_SIZE).includes(chosen)) choose(listed[0]);
  turnTo(0);
}

function sortBy(heading) {
  const key = heading.dataset.key;
  order = { key, direction: order.key === key ? -order.direction : 1 };
  $("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
  relist();
}

async function unpack(protein) {
  const packed = atob(blocks[Math.floor(protein.index / blockSize)].textContent);
  const bytes = new Blob([Uint8Array.from(packed, (letter) => letter.charCodeAt(0))]);
  const block = await new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const [svg, helices] = block[protein.index % blockSize];
  return { svg, helices };
}

async function choose(protein) {
  chosen = protein;
  const { svg, helices } = await unpack(protein);
  if (protein !== chosen) return; // a later choice overtook this one
  $("#picture").innerHTML = svg;
  $("#picture svg").style.minWidth = `${0.7 * $("#picture svg").getAttribute("width")}px`;
  $("#helices").hidden = !helices.length;
  $("#helices tbody").replaceChildren(...helices.map(tableRow));
}

function goTo(protein, { focus }) {
  choose(protein);
  showPage(Math.floor(Math.max(listed.indexOf(protein), 0) / PAGE_SIZE));
  if (!focus) return;
  $("[aria-current=true] button").focus();
  history.replaceState(null, "", `#protein=${encodeURIComponent(protein.id)}`);
}

function step(event) {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move) return;
  event.preventDefault();
  const neighbour = listed[listed.indexOf(chosen) + move];
  if (neighbour) goTo(neighbour, { focus: true });
}

async function save() {
  const protein = chosen;
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([(await unpack(protein)).svg], { type: "image/svg+xml" }));
  link.download = `${protein.id.replace(/[^\w.-]+/g, "_")}.svg`;
  link.click();
}

function followLink() {
  const id = new URLSearchParams(location.hash.slice(1)).get("protein");
  const linked = proteins.find((protein) => protein.id === id);
  if (linked) goTo(linked, { focus: listed.includes(linked) });
}

$("#search").oninput = $("#filter").onchange = relist;
$("#previous").onclick = () => turnTo(page - 1);
$("#next").onclick = () => turnTo(page + 1);
$("#proteins tbody").onkeydown = step;
$("#save").onclick = save;
for (const heading of document.querySelectorAll("[data-key]")) heading.onclick = () => sortBy(heading);
window.onhashchange = followLink;
relist();
followLink();
