"use strict";
// Thousands of rows in the page would make every keystroke slow.
const FIRST_ROWS = 200;
const percent = (value) => `${(100 * value).toFixed(0)}%`;
const FORMATS = {
  time_ns: (value) => (value / 1000).toFixed(2),
  useful_gb_per_s: (value) => value.toFixed(1),
  share_of_ceiling: percent,
  occupancy: percent,
};

const rows = JSON.parse(document.getElementById("rows").textContent);
const headings = [...document.querySelectorAll("#table th")];
const filter = document.getElementById("filter");
const more = document.getElementById("more");

function rowElement(row) {
  const element = document.createElement("tr");
  row.forEach((value, index) => {
    const cell = element.insertCell();
    const format = FORMATS[headings[index].dataset.column] ?? String;
    cell.textContent = value === null ? "" : format(value);
    if (typeof value === "number") cell.className = "number";
  });
  return element;
}

function show(limit = FIRST_ROWS) {
  const words = filter.value.toLowerCase().split(/\s+/);
  const matches = rows.filter((row) => {
    const text = row.filter((value) => typeof value === "string").join("/ ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const shown = matches.slice(0, limit);
  const body = document.createElement("tbody");
  for (const row of shown) body.append(rowElement(row));
  document.querySelector("#table tbody").replaceWith(body);
  document.getElementById("count").textContent = `${shown.length} of ${matches.length} benchmarks`;
  more.hidden = shown.length === matches.length;
}

function sortBy(index) {
  const sign = headings[index].getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[index].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const collator = new Intl.Collator("en", { numeric: true });
  rows.sort(({ [index]: a }, { [index]: b }) => {
    // A cell with no time is last either way: it must not look like the fastest.
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  show();
}

headings.forEach((heading, index) => heading.addEventListener("click", () => sortBy(index)));
filter.addEventListener("input", () => show());
more.addEventListener("click", () => show(Infinity));
for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", () => {
    filter.value = link.dataset.filter;
    show();
  });
}
// A link to a closed part opens it.
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.addEventListener("click", () => (document.querySelector(link.hash).open = true));
}
show();
