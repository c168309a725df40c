// Uses a profile's page as a reader would, and leaves what it saw as the only text of the document.
const seen = [];
const fold = name => [...document.querySelectorAll("details")].find(d => d.firstChild.textContent.startsWith(name));
const shows = element => element.checkVisibility() && element.getBoundingClientRect().top < innerHeight;
const column = (table, index) => [...table.rows].slice(1).map(row => row.cells[index].textContent).join(", ");
const press = (table, name) => [...table.querySelectorAll("button")].find(b => b.textContent === name).click();

const first = document.querySelector("h2");
seen.push(`opens on ${first.textContent}: ${shows(first)}`);

const copies = fold("Copies (");
seen.push(`copies folded: ${!copies.querySelector("table").checkVisibility()}`);
copies.firstChild.click();
seen.push(`copies unfolded: ${copies.querySelector("table").checkVisibility()}`);

const regions = fold("Regions").querySelector("table");
for (const name of ["launches", "launches", "name"]) {
  press(regions, name);
  seen.push(`by ${name}: ${column(regions, 1)}`);
}
press(copies, "size");
seen.push(`by size: ${column(copies.querySelector("table"), 4)}`);

const rows = [...document.querySelectorAll("details tbody tr")];
const leadsToItsLine = row => {
  document.querySelector("details.file").open = false;
  const link = row.querySelector("a");
  link.click();
  const target = document.querySelector(":target");
  return shows(target) && target.firstChild.textContent === link.textContent.match(/\d+/)[0];
};
seen.push(`every row leads to its line: ${rows.length > 5 && rows.every(leadsToItsLine)}`);
seen.push(`scripts: ${document.scripts.length}`);
document.documentElement.textContent = seen.join("\n");
