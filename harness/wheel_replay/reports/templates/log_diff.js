const SIGNS = { removed: ["−", ""], added: ["", "+"], changed: ["−", "+"], moved: ["~", "~"], same: ["", ""] };

const differs = ([op]) => op !== "same" && op !== "folded";

function logDiff(rows) {
  const head = element("tr", "", wideCell("th", 2, "Original"), wideCell("th", 2, "Replay"));
  const columns = ["number", "", "number", ""].map((classes) => element("col", classes));
  const body = element("tbody", "", rows.map(diffRow));
  return element("table", "diff", element("colgroup", "", columns), element("thead", "", head), body);
}

function wideCell(tag, span, content) {
  return Object.assign(element(tag, "", content), { colSpan: span });
}

function diffRow([op, left, right, leftLine, rightLine, count]) {
  if (op === "folded") return element("tr", op, wideCell("td", 4, `${counted(count, "line")} folded: the same, or noise`));
  const side = (name, text, other, line, sign) => {
    if (text === null) return [element("td", "blank"), element("td", "blank")];
    const cell = element("td", `text ${name}`, op === "changed" ? markedWords(text, other ?? "") : text);
    cell.dataset.sign = sign;
    return [element("td", `number ${name}`, String(line ?? "")), cell];
  };
  const [leftSign, rightSign] = SIGNS[op];
  return element("tr", op, side("left", left, right, leftLine, leftSign), side("right", right, left, rightLine, rightSign));
}

// One other flag in a long compiler line is easy to miss.
function markedWords(text, other) {
  const shared = new Set(other.split(" "));
  return text.split(/( +)/).map((word) => (word.trim() && !shared.has(word) ? element("mark", "", word) : word));
}
