"use strict";
const CONTEXT = 5;
const [{ lines, versions }, views] = JSON.parse(document.getElementById("data").textContent);
const links = [...document.querySelectorAll("nav a")];
const table = document.getElementById("code");
let current = 0;
let showsWholeFile = false;

function linesOf(version) {
  let numbers = [];
  for (const [at, removed, added] of versions.slice(0, version + 1).flat()) {
    numbers = numbers.slice(0, at).concat(added, numbers.slice(at + removed));
  }
  return numbers.map((number) => lines[number]);
}

// Pairs of line numbers, before and after; null where one side has no line.
function rowsOf({ changes, matched, helpers_end }, length) {
  const rows = [];
  let [left, right] = [0, 0];
  for (const [start, removed, , added] of [...changes, [length, 0, 0, 0]]) {
    for (; left < start; left++, right++) rows.push({ left, right, isChanged: false, isWanted: matched.includes(left) });
    const isWanted = removed > 0 || helpers_end === null || start > helpers_end;
    for (let n = 0; n < Math.max(removed, added); n++) {
      rows.push({ left: n < removed ? left++ : null, right: n < added ? right++ : null, isChanged: true, isWanted });
    }
  }
  return rows;
}

function addSide(row, code, number, change) {
  const kind = number === null ? "blank" : change;
  Object.assign(row.insertCell(), { className: `number ${kind}`, textContent: number === null ? "" : number + 1 });
  const cell = Object.assign(row.insertCell(), { className: `text ${kind}` });
  for (const [className, textContent] of code[number] ?? []) {
    cell.append(Object.assign(document.createElement("span"), { className, textContent }));
  }
}

function drawCode() {
  const view = views[current];
  const [before, after] = [linesOf(view.before), linesOf(view.after)];
  const rows = rowsOf(view, before.length);
  const showsAll = showsWholeFile || !rows.some((row) => row.isWanted);
  const isShown = (n) => showsAll || rows.slice(Math.max(0, n - CONTEXT), n + CONTEXT + 1).some((row) => row.isWanted);
  const body = document.createElement("tbody");
  const newRow = () => body.appendChild(document.createElement("tr"));
  rows.forEach(({ left, right, isChanged }, n) => {
    if (isShown(n)) {
      const row = newRow();
      addSide(row, before, left, isChanged ? "removed" : "");
      if (view.changes.length > 0) addSide(row, after, right, isChanged ? "added" : "");
    } else if (n === 0 || isShown(n - 1)) {
      Object.assign(newRow().insertCell(), { className: "fold", colSpan: 4, textContent: "⋯", onclick: toggleWholeFile });
    }
  });
  table.replaceChildren(body);
}

function toggleWholeFile() {
  showsWholeFile = !showsWholeFile;
  drawCode();
}

function select(link) {
  if (!link) return;
  links[current].removeAttribute("aria-current");
  current = links.indexOf(link);
  link.setAttribute("aria-current", "step");
  for (let closed; (closed = link.parentNode.parentNode.closest(".closed")); ) closed.classList.remove("closed");
  link.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", link.hash);
  document.querySelector("header").replaceChildren(document.getElementById(`about-${current}`).content.cloneNode(true));
  drawCode();
  document.querySelector("main").scrollTop = 0;
}

function move(distance) {
  const visible = links.filter((link) => !link.parentNode.parentNode.closest(".closed"));
  select(visible[visible.indexOf(links[current]) + distance]);
}

function openGroup() {
  const item = links[current].parentNode;
  if (item.matches(".closed")) item.classList.remove("closed");
  else select(item.querySelector(":scope > ul a"));
}

function closeGroup() {
  const item = links[current].parentNode;
  if (item.matches(".group:not(.closed)")) item.classList.add("closed");
  else select(item.parentNode.closest("li")?.firstChild);
}

const keys = {
  ArrowDown: () => move(1), j: () => move(1),
  ArrowUp: () => move(-1), k: () => move(-1),
  ArrowRight: openGroup, l: openGroup,
  ArrowLeft: closeGroup, h: closeGroup,
  Home: () => select(links[0]), End: () => select(links.at(-1)),
  a: toggleWholeFile,
};
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
for (const link of links) {
  link.title = link.textContent;
  link.onclick = (event) => {
    event.preventDefault();
    if (link === links[current] && link.parentNode.matches(".group")) link.parentNode.classList.toggle("closed");
    select(link);
  };
}
const addressed = () => links.find((link) => link.hash === location.hash);
addEventListener("hashchange", () => select(addressed()));
select(addressed() ?? links.findLast((link) => link.matches(".refused")) ?? links[0]);
