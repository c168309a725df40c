"use strict";

// A heading sorts its table: figures from the largest down, words from A on, and the other way round the next time.
// Rows without a figure stay last.
function sort(heading) {
  const words = heading.classList.contains("words");
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : words;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const table = heading.closest("table");
  const cell = group => group.rows[0].cells[heading.cellIndex];
  const lacksFigure = group => !words && !("value" in cell(group).dataset);
  const compare = words
    ? (a, b) => a.textContent.localeCompare(b.textContent, "en", { numeric: true })
    : (a, b) => a.dataset.value - b.dataset.value || 0;
  const groups = [...table.tBodies];
  groups.sort((a, b) => lacksFigure(a) - lacksFigure(b) || (ascending ? 1 : -1) * compare(cell(a), cell(b)));
  for (const group of groups) table.append(group);
}

// Not every browser opens the fold that a link leads into.
function unfold(hash) {
  const line = document.getElementById(hash.slice(1));
  if (line) line.closest("details").open = true;
  return line;
}

document.addEventListener("click", event => {
  const heading = event.target.closest("th");
  if (heading) sort(heading);
  const link = event.target.closest("a");
  if (link) unfold(link.hash);
});
unfold(location.hash)?.scrollIntoView();
