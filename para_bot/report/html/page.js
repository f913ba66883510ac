"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [chooser] = all("header select"), [search] = all("header input"), [next] = all("#next");
const filters = all("[data-filter]");
let filter = "all", language;

const isIn = (unit, name) => name === "all" || unit.classList.contains(name);
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new WeakMap();

function holds(element, words) {
  if (!texts.has(element)) texts.set(element, folded(element.textContent));
  return texts.get(element).includes(words);
}

// Show the units that pass the filter and the search, and count them.
function show() {
  const words = folded(search.value.trim());
  const counts = Object.fromEntries(filters.map((button) => [button.dataset.filter, 0]));
  for (const each of all(".language")) {
    each.hidden = each.dataset.language !== chooser.value;
    if (!each.hidden) language = each;
  }
  const links = all("nav a", language);
  all("section", language).forEach((page, number) => {
    const isNamed = !words || holds(page.querySelector("h2"), words);
    let shown = 0, doubts = 0;
    for (const unit of all(".unit", page)) {
      const isFound = isNamed || holds(unit, words), isShown = isFound && isIn(unit, filter);
      for (const name in counts) counts[name] += isFound && isIn(unit, name);
      if (unit.hidden === isShown) unit.hidden = !isShown;
      shown += isShown;
      doubts += isShown && isIn(unit, "doubts");
    }
    const link = links[number], badge = filter === "all" ? doubts : shown;
    page.hidden = link.hidden = !shown;
    link.lastChild.textContent = badge || "";
    link.classList.toggle("has-doubts", doubts > 0 && badge === doubts);
  });
  for (const button of filters) {
    button.setAttribute("aria-pressed", button.dataset.filter === filter);
    button.lastChild.textContent = counts[button.dataset.filter].toLocaleString("en");
  }
  language.querySelector(".nothing").hidden = counts[filter] > 0;
  next.disabled = !language.querySelector(".doubts:not([hidden])");
}

function showFromTop() {
  show();
  scrollTo(0, 0);
}

// The heights of units that were never on the screen are guesses, so a jump is repeated as they become known.
function jumpTo(element, block, frames = 5) {
  element?.scrollIntoView({ block });
  if (frames) requestAnimationFrame(() => jumpTo(element, block, frames - 1));
}

// Go to the doubt after or before the one in view, or else to the first below the top of the screen.
let current;
function step(by) {
  const doubts = all(".doubts:not([hidden])", language), place = doubts.indexOf(current);
  const box = current?.getBoundingClientRect(), isInView = place >= 0 && box.bottom > 0 && box.top < innerHeight;
  const below = () => doubts.findIndex((unit) => unit.getBoundingClientRect().top > 0);
  const index = isInView ? place + by : Math.max(0, below()) + Math.min(0, by);
  if (!(current = doubts.at(index % doubts.length))) return;
  current.tabIndex = -1;
  current.focus({ preventScroll: true });
  jumpTo(current, "center");
}

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.text);
  } catch {
    return prompt("Copy this:", button.dataset.text);
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1200);
}

addEventListener("click", ({ target }) => {
  const button = target.closest("button"), link = target.closest("nav a");
  if (link) jumpTo(document.getElementById(link.hash.slice(1)), "start");
  if (button === next) step(1);
  else if (button?.dataset.text) copy(button);
  else if (button) (filter = button.dataset.filter), showFromTop();
});
addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
  if (event.key === "/") event.preventDefault(), search.focus();
});
chooser.addEventListener("change", showFromTop);
search.addEventListener("input", showFromTop);

// Mark the page that is being read in the list of pages.
const reading = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const link = document.querySelector(`nav a[href="#${CSS.escape(target.id)}"]`);
    if (isIntersecting) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
}, { rootMargin: "-15% 0px -85% 0px" });
all("section").forEach((page) => reading.observe(page));
show();
