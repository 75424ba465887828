// Only a page of rows is in the document, and a row's body is made when it is first opened.
const PAGE = 100;
const collator = new Intl.Collator("en", { numeric: true });
const ORDERS = {
  urgency: () => 0,
  name: (a, b) => collator.compare(a.title, b.title),
  time: (a, b) => b.seconds - a.seconds,
};

const [list, search, order, shown, clear, more, theme, data] = "builds search order shown clear more theme data"
  .split(" ")
  .map((id) => document.getElementById(id));
const filterButtons = [...document.querySelectorAll("[data-filter]")];
const builds = JSON.parse(data.textContent);
let matches = [];

function searchText(build) {
  build.searchText ??= [
    [build.title, build.log, build.verdict, build.reason, build.cause, build.changes, build.history],
    [...build.files, ...build.differences].map(({ text }) => text),
    build.deviations,
    build.failure?.context.map(([, text]) => text),
    build.rows.filter(differs).map(([, left, right]) => [left, right]),
  ]
    .flat(2)
    .join("\n")
    .toLowerCase();
  return build.searchText;
}

// Buttons of one kind widen the choice; different kinds, and the search's words, narrow it.
function refresh() {
  const chosen = new Map();
  for (const { dataset } of filterButtons.filter(isPressed)) {
    chosen.set(dataset.filter, [...(chosen.get(dataset.filter) ?? []), dataset.value]);
  }
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  matches = builds
    .filter((build) => [...chosen].every(([key, values]) => values.includes(build[key])))
    .filter((build) => words.every((word) => searchText(build).includes(word)))
    .sort(ORDERS[order.value]);
  const filtered = chosen.size > 0 || words.length > 0;
  shown.textContent = (filtered ? `${thousands(matches.length)} of ` : "") + counted(builds.length, "build");
  clear.hidden = !filtered;
  list.replaceChildren();
  showMore();
}

function showMore() {
  const start = list.childElementCount;
  const rows = matches.slice(start, start + PAGE).map((build) => (build.row ??= buildRow(build)));
  list.append(...rows);
  const left = matches.length - list.childElementCount;
  more.hidden = left === 0;
  more.textContent = `Show ${Math.min(left, PAGE)} more of ${thousands(left)}`;
  return rows;
}

const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

for (const button of filterButtons) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", !isPressed(button));
    refresh();
  });
}
search.addEventListener("input", refresh);
order.addEventListener("change", refresh);
more.addEventListener("click", () => showMore()[0].firstChild.focus());
clear.addEventListener("click", () => {
  filterButtons.forEach((button) => button.setAttribute("aria-pressed", false));
  search.value = "";
  refresh();
  search.focus();
});
theme.addEventListener("click", () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});

refresh();
if (builds.length === 1) list.firstChild.open = true;
