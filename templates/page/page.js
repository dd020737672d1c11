"use strict";
// A served page asks its server for more of itself. A saved one already holds all that it has.
const served = "served" in document.body.dataset;
document.documentElement.classList.add("js");

const byID = (id) => document.getElementById(id);

// Loading

// The notice floats in a corner, so it is seen wherever the reader is.
let loads = 0;
let message = "";
function drawNotice() {
  if (byID("notice")) byID("notice").textContent = message || (loads > 0 ? "Loading…" : "");
}

function say(text) {
  message = text;
  drawNotice();
}

async function fetchFragment(name, parameters, signal) {
  const query = new URLSearchParams(parameters);
  query.set("fragment", name);
  loads++;
  drawNotice();
  try {
    const response = await fetch("?" + query, { signal });
    if (!response.ok) throw new Error("the server answered " + response.status);
    const holder = document.createElement("template");
    holder.innerHTML = await response.text();
    return holder.content;
  } finally {
    loads--;
    drawNotice();
  }
}

// attempt runs work and, if it fails, says so: after the element that was waiting
// for it, or in the notice if there is none.
async function attempt(element, work) {
  if (element?.nextElementSibling?.matches(".failure")) element.nextElementSibling.remove();
  try {
    await work();
  } catch (error) {
    if (error.name === "AbortError") return; // the reader has asked for something else
    const textContent = `Could not load this: ${error.message}. Try again.`;
    if (element) element.after(Object.assign(document.createElement("p"), { className: "failure", role: "alert", textContent }));
    else say(textContent);
  }
}

// supersede cancels the last request of a kind, and returns the signal of the next.
const underWay = new Map();
function supersede(kind) {
  underWay.get(kind)?.abort();
  underWay.set(kind, new AbortController());
  return underWay.get(kind).signal;
}

async function loadOnce(element, load) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  await attempt(element, load);
  element.ariaBusy = null;
}

// keepInPlace changes the page, and scrolls so that an edge of an element stays where it was on the screen.
function keepInPlace(element, edge, change) {
  const position = element.getBoundingClientRect()[edge];
  change();
  scrollBy(0, element.getBoundingClientRect()[edge] - position);
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// Files

const fileIndex = (id) => Number(id.match(/\d+$/)[0]);

// A row's link is that of its new line, or of its old one if it was removed.
const linkOf = (row) => [...row.querySelectorAll("a")].at(-1);

// An unfolded file loads when it comes into view, so that unfolding hundreds costs nothing.
const nearView = new IntersectionObserver((entries) => {
  for (const { target: body, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    nearView.unobserve(body);
    const file = body.parentElement;
    if (!file) continue; // a link to one of its lines has filled the file meanwhile
    attempt(body, async () => {
      const fragment = await fetchFragment("file", { file: fileIndex(file.id) });
      const edge = file.getBoundingClientRect().top < 0 ? "bottom" : "top";
      keepInPlace(file, edge, () => body.replaceWith(fragment.querySelector(".body")));
    });
  }
}, { rootMargin: "400px" });

document.addEventListener("toggle", ({ target }) => {
  const body = target.matches(".file") && target.querySelector(".pending");
  if (body && target.open) nearView.observe(body);
  else if (body) nearView.unobserve(body);
}, true);

// A long file's header sticks to the top. Folded, it would go back to where the file starts.
function toggleFile(summary) {
  keepInPlace(summary, "top", () => (summary.parentElement.open = !summary.parentElement.open));
}

// fillGap puts what a link leads to in its gap's place, and returns the gap that is left, if any.
async function fillGap(gap, link) {
  const [own, opposite] = gap.matches(".earlier") ? [".earlier", ".later"] : [".later", ".earlier"];
  const fresh = (await fetchFragment("file", link.search)).querySelector(".body");
  if (!gap.isConnected) return null;
  fresh.querySelector(opposite)?.remove();
  const left = fresh.querySelector(own);
  const rows = fresh.querySelectorAll("tr:not(.hunk)");
  const hadFocus = gap.contains(document.activeElement);
  // The reader is below the new lines if these come before what is on the screen.
  const { top, bottom } = gap.getBoundingClientRect();
  const readerIsBelow = bottom <= 0 || (own === ".earlier" && top < innerHeight);
  keepInPlace(gap.parentElement, readerIsBelow ? "bottom" : "top", () => gap.replaceWith(...fresh.children));
  if (hadFocus) linkOf(rows[own === ".earlier" ? rows.length - 1 : 0]).focus({ preventScroll: true });
  return left;
}

async function showMoreChanges(link) {
  const wantsAll = link.matches(".all");
  while (link) {
    const gap = link.parentElement;
    let left = null;
    await loadOnce(gap, async () => (left = await fillGap(gap, link)));
    link = wantsAll && left && (left.querySelector(".all") ?? left.querySelector("a"));
  }
}

function unfoldAll(button) {
  const open = button.textContent === "Unfold all";
  for (const file of button.closest("section").querySelectorAll(".group[open] .file")) file.open = open;
  button.textContent = open ? "Fold all" : "Unfold all";
}

// Places. The address's hash names a file (f7), a line (f7R120) or a finding (finding12).

// loadFile puts a stretch of a file on the page, even if the file is not listed yet.
// It returns the line that the server found, such as "R120", or why there is none.
async function loadFile(fileID, parameters, signal) {
  const fragment = await fetchFragment("file", { file: fileIndex(fileID), ...parameters }, signal);
  fragment.querySelector("#cause")?.removeAttribute("id");
  const body = fragment.querySelector(".body");
  const line = body.dataset.line ?? "";
  const listed = byID(fileID)?.querySelector(".body");
  if (!listed) {
    const { category } = fragment.querySelector(".file").dataset;
    (document.querySelector(`[data-list="${category}"]`) ?? document.querySelector(".files")).prepend(fragment);
  } else if (listed.matches(".pending") || (line && !byID(fileID + line))) {
    listed.replaceWith(body);
  }
  return { line, missing: body.querySelector(".missing")?.textContent };
}

// showFile goes to a file, and to its line or to the cause of a finding if it is given one.
async function showFile(fileID, { line = "", cause }, signal) {
  const section = byID(fileID.replace(/f\d+$/, "files"));
  if (!section || fileIndex(fileID) >= Number(section.closest("article").dataset.files)) {
    return say("This upgrade has no such file.");
  }
  const form = section.querySelector(".filter");
  if (form.elements.path.value && !byID(fileID)?.closest("li:not([hidden])")) {
    form.elements.path.value = "";
    await filter(form);
  }
  let missing;
  if (served && (cause || !byID(fileID + line))) {
    ({ line, missing } = await loadFile(fileID, cause ? { cause } : { line }, signal));
  }
  signal.throwIfAborted();
  if (cause) history.replaceState(null, "", "#" + fileID + line);

  const file = byID(fileID);
  if (!file) return say("That file is left out to keep this page small.");
  file.open = file.closest(".group").open = true;
  const link = line ? byID(fileID + line) : null;
  if (line && !link) missing = `This page has no line ${line.slice(1)} of that file. It holds only lines near a change.`;
  if (missing) say(missing);
  link?.closest("tr").classList.add("target");
  (link ?? file.firstElementChild).focus({ preventScroll: true });
  (link ?? file).scrollIntoView({ block: link ? "center" : "start" });
}

function showFinding(id) {
  byID("back").hidden = true;
  const finding = byID(id);
  // A filter may have dropped it, and a reload lists only the first findings.
  if (!finding?.checkVisibility()) return byID(id.replace(/finding\d+$/, "findings"))?.scrollIntoView();
  finding.querySelector("a")?.focus({ preventScroll: true });
  if (!isInView(finding)) finding.scrollIntoView({ block: "center" });
}

// leavePlace ends whatever was still loading for the last place.
function leavePlace() {
  say("");
  document.querySelector("tr.target")?.classList.remove("target");
  return supersede("place");
}

function showPlace(cause) {
  const signal = leavePlace();
  const id = location.hash.slice(1);
  const [, fileID, line] = id.match(/^((?:u\d+)?f\d+)([LR]\d+)?$/) ?? [];
  if (fileID) attempt(null, () => showFile(fileID, { line, cause }, signal));
  else if (/^(u\d+)?finding\d+$/.test(id)) showFinding(id);
}

// followFinding first makes the finding the current place, so that going back returns to it.
function followFinding(link) {
  const query = new URLSearchParams(link.search);
  const finding = link.closest("li").id;
  history.replaceState(null, "", "#" + finding);
  history.pushState(null, "", served ? "#f" + query.get("file") : link.hash);
  Object.assign(byID("back"), { hidden: false, value: finding });
  showPlace(served ? query.get("cause") : undefined);
}

function backToFinding() {
  if (byID("back").hidden) return;
  history.pushState(null, "", "#" + byID("back").value);
  showPlace();
}

// linkLine makes the address that of a line which is already on the screen.
function linkLine(link) {
  leavePlace();
  history.replaceState(null, "", link.hash);
  link.closest("tr").classList.add("target");
  link.focus({ preventScroll: true });
}

// Lists

async function showMoreEntries(more, link) {
  const fragment = await fetchFragment(more.closest("[data-fragment]").dataset.fragment, link.search);
  const entries = [...fragment.querySelector(`[data-list="${more.parentElement.dataset.list}"]`).children];
  const fresh = entries.filter((entry) => !byID(entry.querySelector(".file")?.id ?? ""));
  const hadFocus = more.contains(document.activeElement);
  keepInPlace(more.parentElement, "top", () => more.replaceWith(...fresh));
  restoreOpenFiles(fresh);
  const first = fresh[0] && (byID(fresh[0].querySelector(".file")?.id ?? "")?.closest("li") ?? fresh[0]);
  if (!hadFocus || !first) return;
  // An addition has no link, but the next key must still go on from here.
  (first.querySelector("summary, a") ?? Object.assign(first, { tabIndex: -1 })).focus({ preventScroll: true });
}

// Filters

// openFiles keeps the unfolded files, with what they have loaded, while a served filter leaves them out.
const openFiles = new Map();

function rememberOpenFiles(results) {
  for (const details of results.querySelectorAll(".file, .group")) {
    if (details.open) openFiles.set(details.id, details);
    else openFiles.delete(details.id);
  }
}

function restoreOpenFiles(elements) {
  for (const fresh of elements.flatMap((element) => [...element.querySelectorAll(".file")])) {
    if (!openFiles.has(fresh.id)) continue;
    fresh.replaceWith(openFiles.get(fresh.id));
    byID(fresh.id).closest(".group").open = true;
  }
}

const filtersOf = (form) => [...new FormData(form)].map(([name, value]) => [form.closest("article").dataset.prefix + name, value]);

// The address holds the filters, so that a reload or a copied link keeps them.
function putFiltersInAddress() {
  const address = new URL(location);
  for (const [name, value] of [...document.querySelectorAll(".filter")].flatMap(filtersOf)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (address.href !== location.href) history.replaceState(null, "", address);
}

// A server has already applied the address's filters. A saved page does it here.
function takeFiltersFromAddress() {
  const query = new URLSearchParams(location.search);
  for (const form of document.querySelectorAll(".filter")) {
    const { prefix } = form.closest("article").dataset;
    const given = ["q", "level", "path"].filter((name) => form.elements[name] && query.has(prefix + name));
    for (const name of given) form.elements[name].value = query.get(prefix + name);
    if (given.length) filterLists(form);
  }
}

function filter(form) {
  clearTimeout(typing);
  putFiltersInAddress();
  return filterLists(form);
}

function filterLists(form) {
  const question = new FormData(form);
  const signal = supersede(form);
  return attempt(form.parentElement, () => Promise.all(form.dataset.filters.split(" ").map(async (name) => {
    const find = () => form.closest("article").querySelector(`[data-fragment="${name}"]`);
    if (!find()) return;
    if (served) replaceResults(find(), await fetchFragment(name, question, signal));
    else filterInPlace(find(), name === "findings" ? question.get("level") : "", question.get("q") ?? question.get("path"));
    find().closest("section").querySelector(".passed").textContent = find().dataset.passed;
  })));
}

function replaceResults(results, fragment) {
  const fresh = fragment.firstElementChild;
  if (results.matches(".results")) rememberOpenFiles(results);
  else fresh.open ||= results.open;
  results.replaceWith(fresh);
  for (const group of fresh.querySelectorAll(".group")) group.open ||= openFiles.has(group.id);
  restoreOpenFiles([fresh]);
}

// fold drops case and underscores, as the server does.
const fold = (text) => text.toLowerCase().replaceAll("_", "");

function filterInPlace(results, level, text) {
  const words = fold(text).split(/\s+/).filter(Boolean);
  const entries = [...results.querySelectorAll("[data-list] > li:not(.more, .heading)")];
  for (const entry of entries) {
    const searched = fold((entry.querySelector(".path") ?? entry).textContent);
    entry.hidden = Boolean(level && entry.dataset.level !== level) || !words.every((word) => searched.includes(word));
  }
  for (const heading of results.querySelectorAll(".heading")) {
    let entry = heading.nextElementSibling;
    while (entry?.hidden && !entry.matches(".heading")) entry = entry.nextElementSibling;
    heading.hidden = !entry || entry.matches(".heading");
  }
  for (const group of results.querySelectorAll(".group")) {
    group.hidden = !group.querySelector("li:not([hidden])");
    group.open ||= words.length > 0;
  }
  const passed = entries.filter((entry) => !entry.hidden).length;
  results.dataset.passed = level || text.trim() ? passed.toLocaleString("en") + " of " : "";
  if (results.matches(".results")) results.querySelector(".nothing").hidden = passed > 0;
  else results.open ||= words.length > 0 && passed > 0;
}

function filterByRule(link) {
  const form = link.closest("article").querySelector(".filter");
  form.elements.q.value = new URLSearchParams(link.search).get("q");
  form.elements.level.value = "";
  filter(form);
  form.closest("section").scrollIntoView();
  form.querySelector(":checked").focus({ preventScroll: true });
}

// The keyboard

// moveFocus goes to the next or the last stop. If the reader has scrolled away
// from the focus, it starts from what is on the screen.
function moveFocus(step) {
  const stops = [...document.querySelectorAll("summary, a.origin, a.cause, .more a, .gap a, .diff a:not([tabindex])")].filter((stop) => stop.checkVisibility());
  const from = document.activeElement;
  const direction = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const isAhead = from !== document.body && isInView(from)
    ? (stop) => from.compareDocumentPosition(stop) & direction
    : (stop) => (step > 0 ? stop.getBoundingClientRect().top > 0 : stop.getBoundingClientRect().bottom < innerHeight);
  (step > 0 ? stops.find(isAhead) : stops.findLast(isAhead))?.focus();
}

// moveLine goes to the neighbouring line, across hunks and tables, or to the link of a gap.
function moveLine(step) {
  const sibling = step > 0 ? "nextElementSibling" : "previousElementSibling";
  const from = document.activeElement.closest("tr");
  let row = from[sibling];
  if (row?.matches(".hunk")) row = row[sibling];
  if (row) return linkOf(row).focus();
  const piece = from.closest("table")[sibling];
  const rows = [...(piece?.querySelectorAll("tr:not(.hunk)") ?? [])];
  (rows.length ? linkOf(rows.at(step > 0 ? 0 : -1)) : piece?.querySelector("a"))?.focus();
}

function focusFilter() {
  const inFiles = document.activeElement.closest("section")?.querySelector("input[type=search]");
  (inFiles ?? (document.activeElement.closest("article") ?? document).querySelector("input[type=search]"))?.focus();
}

// leaveFilter gives the keys back to the page, at the filter's place.
function leaveFilter(form) {
  Object.assign(form, { tabIndex: -1 }).focus({ preventScroll: true });
}

// Events

let typing;
document.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(() => filter(target.form), target.type === "search" ? 150 : 0);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  filter(event.target);
  leaveFilter(event.target);
});

const clickActions = {
  "a.origin": followFinding,
  "a.cause": filterByRule,
  ".more a": (link) => loadOnce(link.parentElement, () => showMoreEntries(link.parentElement, link)),
  ".gap a": showMoreChanges,
  ".diff a": linkLine,
  ".file > summary": toggleFile,
  ".unfold": unfoldAll,
  "#back": backToFinding,
  "#notice": () => say(""),
};

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  for (const [selector, action] of Object.entries(clickActions)) {
    const element = event.target.closest(selector);
    if (!element) continue;
    event.preventDefault();
    say("");
    action(element);
  }
});

const pageKeys = { "/": focusFilter, j: () => moveFocus(1), k: () => moveFocus(-1), b: backToFinding, Escape: () => say("") };
const lineKeys = { ...pageKeys, ArrowDown: () => moveLine(1), ArrowUp: () => moveLine(-1) };
const filterKeys = {
  Escape(input) {
    input.value = "";
    filter(input.form);
    leaveFilter(input.form);
  },
};

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const keys = target.matches("input[type=search]") ? filterKeys : target.matches(".diff a") ? lineKeys : pageKeys;
  const action = keys[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !byID("back")) return;
  event.preventDefault();
  action(target);
});

addEventListener("popstate", () => {
  // The filters belong to the page, and not to a step of its history.
  putFiltersInAddress();
  // The browser restores its own scroll position after this event, and would undo ours.
  supersede("place");
  setTimeout(showPlace);
});

// A finding's link that was opened in a new tab arrives as ?file=7&cause=12#cause.
function turnCauseIntoLine() {
  const body = byID("cause")?.closest(".body");
  if (!body) return;
  byID("cause").removeAttribute("id");
  history.replaceState(null, "", location.pathname + "#" + body.parentElement.id + (body.dataset.line ?? ""));
}

if (served) turnCauseIntoLine();
else takeFiltersFromAddress();
showPlace();
