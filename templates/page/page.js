"use strict";
// A served page asks its server for more of itself. A saved one already holds all that it has.
const served = "served" in document.body.dataset;
document.documentElement.classList.add("js");

async function fetchFragment(name, parameters) {
  const query = new URLSearchParams(parameters);
  query.set("fragment", name);
  const response = await fetch("?" + query);
  if (!response.ok) throw new Error("the server answered " + response.status);
  const holder = document.createElement("template");
  holder.innerHTML = await response.text();
  return holder.content;
}

// attempt runs work and, if it fails, says so after the element that was waiting for it.
async function attempt(element, work) {
  if (element.nextElementSibling?.matches(".failure")) element.nextElementSibling.remove();
  try {
    await work();
  } catch (error) {
    const note = Object.assign(document.createElement("p"), { className: "failure", role: "alert" });
    note.textContent = `Could not load this: ${error.message}. Try again.`;
    element.after(note);
  }
}

// Files

const fileIndex = (id) => id.match(/\d+$/)[0];

// An unfolded file loads when it comes into view, so that unfolding hundreds costs nothing.
const nearView = new IntersectionObserver((entries) => {
  for (const { target: body, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    nearView.unobserve(body);
    attempt(body, async () => {
      const fragment = await fetchFragment("file", { file: fileIndex(body.parentElement.id) });
      body.replaceWith(fragment.querySelector(".body"));
    });
  }
}, { rootMargin: "400px" });

document.addEventListener("toggle", ({ target }) => {
  const body = target.matches(".file") && target.querySelector(".pending");
  if (body && target.open) nearView.observe(body);
  else if (body) nearView.unobserve(body);
}, true);

async function showMoreChanges(gap, link) {
  const body = (await fetchFragment("file", link.search)).querySelector(".body");
  body.querySelector(gap.matches(".earlier") ? ".later" : ".earlier")?.remove();
  gap.replaceWith(...body.children);
}

// loadLine puts the part of a file that holds a line on the page, even if the file is not listed yet.
async function loadLine(fileID, line) {
  const fragment = await fetchFragment("file", { file: fileIndex(fileID), line });
  const listed = document.getElementById(fileID);
  if (listed) return listed.querySelector(".body").replaceWith(fragment.querySelector(".body"));
  const { category } = fragment.querySelector(".file").dataset;
  document.querySelector(`[data-list="${category}"]`).prepend(fragment);
}

// A line that no hunk shows, such as the head of a changed signature, is stood in for by one close to it.
function nearestLine(file, side, number) {
  const distance = (anchor) => Math.abs(anchor.textContent - number);
  const anchors = [...file.querySelectorAll(`a[id^="${file.id}${side}"]`)].filter((anchor) => distance(anchor) <= 50);
  return anchors.reduce((best, anchor) => (distance(anchor) < distance(best) ? anchor : best), anchors[0]);
}

async function reveal(hash) {
  const [, fileID, side = "", number = ""] = hash.match(/^#((?:u\d+)?f\d+)(?:([LR])(\d+))?$/) ?? [];
  if (!fileID) return;
  const section = document.getElementById(fileID.replace(/f\d+$/, "files"));
  if (!section) return;
  const form = section.querySelector(".filter");
  if (form.elements.path.value && !document.getElementById(fileID)?.closest("li:not([hidden])")) {
    form.elements.path.value = "";
    await filter(form);
  }
  if (served && !document.getElementById(fileID + side + number)) {
    await attempt(form.parentElement, () => loadLine(fileID, side + number));
  }
  const file = document.getElementById(fileID);
  if (!file) return section.scrollIntoView();
  file.open = file.closest(".group").open = true;
  const row = side && nearestLine(file, side, number)?.closest("tr");
  document.querySelector("tr.target")?.classList.remove("target");
  if (row) row.classList.add("target");
  file.firstElementChild.focus({ preventScroll: true });
  (row || file).scrollIntoView({ block: row ? "center" : "start" });
}

function unfoldAll(button) {
  const open = button.textContent === "Unfold all";
  for (const file of button.closest("section").querySelectorAll(".group[open] .file")) file.open = open;
  button.textContent = open ? "Fold all" : "Unfold all";
}

// Lists

async function showMoreEntries(more, link) {
  const fragment = await fetchFragment(more.closest("[data-fragment]").dataset.fragment, link.search);
  const entries = [...fragment.querySelector(`[data-list="${more.parentElement.dataset.list}"]`).children];
  const fresh = entries.filter((entry) => !document.getElementById(entry.querySelector(".file")?.id ?? ""));
  more.replaceWith(...fresh);
  fresh[0]?.querySelector("summary, a")?.focus({ preventScroll: true });
}

// Only the answer to a form's latest question may be shown.
const latestQuestion = new WeakMap();

async function filter(form) {
  const question = new FormData(form);
  const results = () => form.closest("section").querySelector(".results");
  if (!served) return filterInPlace(results(), question);
  latestQuestion.set(form, question);
  await attempt(form.parentElement, async () => {
    const fragment = await fetchFragment(form.dataset.fragment, question);
    if (latestQuestion.get(form) === question) results().replaceWith(fragment);
  });
}

function filterInPlace(results, question) {
  const level = question.get("level");
  const words = (question.get("q") ?? question.get("path")).toLowerCase().split(/\s+/).filter(Boolean);
  const entries = [...results.querySelectorAll("[data-list] > li:not(.more)")];
  for (const entry of entries) {
    const text = (entry.querySelector(".path") ?? entry).textContent.toLowerCase();
    entry.hidden = Boolean(level && entry.dataset.level !== level) || !words.every((word) => text.includes(word));
  }
  for (const group of results.querySelectorAll(".group")) {
    group.hidden = !group.querySelector("li:not([hidden])");
    group.open ||= words.length > 0;
  }
  results.querySelector(".nothing").hidden = entries.some((entry) => !entry.hidden);
}

function filterByRule(link) {
  const form = link.closest("article").querySelector('.filter[data-fragment="findings"]');
  form.elements.q.value = new URLSearchParams(link.search).get("q");
  form.elements.level.value = "";
  filter(form);
  form.closest("section").scrollIntoView();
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
});

async function loadOnce(element, load) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  await attempt(element, load);
  element.ariaBusy = null;
}

const clickActions = {
  "a.origin": (link) => (location.hash === link.hash ? reveal(link.hash) : (location.hash = link.hash)),
  "a.cause": filterByRule,
  ".more a": (link) => loadOnce(link.parentElement, () => showMoreEntries(link.parentElement, link)),
  ".gap a": (link) => loadOnce(link.parentElement, () => showMoreChanges(link.parentElement, link)),
  ".unfold": unfoldAll,
};

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  for (const [selector, action] of Object.entries(clickActions)) {
    const element = event.target.closest(selector);
    if (!element) continue;
    event.preventDefault();
    action(element);
  }
});

function moveFocus(step) {
  const stops = [...document.querySelectorAll("summary, a.origin, .more a, .gap a")].filter((stop) => stop.checkVisibility());
  const direction = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const ahead = stops.filter((stop) => document.activeElement.compareDocumentPosition(stop) & direction);
  ahead.at(step > 0 ? 0 : -1)?.focus();
}

function focusFilter() {
  const near = document.activeElement.closest("section")?.querySelector("input[type=search]");
  (near ?? document.querySelector("input[type=search]"))?.focus();
}

const keyActions = { "/": focusFilter, j: () => moveFocus(1), k: () => moveFocus(-1) };

document.addEventListener("keydown", (event) => {
  const action = keyActions[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input[type=search]")) return;
  event.preventDefault();
  action();
});

addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
