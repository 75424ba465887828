const STATUS_LABELS = { passed: "pass", failed: "fail", error: "error", excused: "excused" };

function buildRow(build) {
  const shifted = build.group && build.group !== "unchanged";
  const summary = element(
    "summary",
    "",
    element("span", "", element("span", `pill ${build.verdict}`, build.verdict)),
    Object.assign(element("b", "clip", build.title), { title: build.log }),
    element("span", "clip reason", shifted && element("span", `tag ${build.group}`, build.group), build.reason),
    element("span", "time", duration(build.seconds)),
    element("span", `status ${build.status}`, STATUS_LABELS[build.status]),
  );
  const row = element("details", "build", summary);
  row.addEventListener("toggle", () => row.append(buildBody(build)), { once: true });
  return row;
}

function buildBody(build) {
  const { failure } = build;
  return element(
    "div",
    "body",
    element("p", `lead ${build.verdict}`, build.reason, build.caveats.map((text) => element("b", "", " ", text))),
    part("Since the baseline", "history", bullets(build.history)),
    part("What if", "what-if", bullets(build.changes)),
    failure && part(`Failure in the ${failure.side}`, "failure", element("p", "", failure.title), context(failure)),
    part("Remedy", "remedy", build.remedy.length && codeBlock(build.remedy.map((text) => element("div", "", text)))),
    part("Deviations", "deviations", bullets(build.deviations.map(([kind, text]) => [element("span", "tag", kind), text]))),
    part("Files", "files", differenceList(build.files) || (build.filesAgree && note("The file lists agree."))),
    part("Differences", "differences", differenceList(build.differences), leftOut(build.differencesLeftOut)),
    part("Log diff", "log-diff", build.rows.length && logDiff(build.rows), leftOut(build.rowsLeftOut)),
    element(
      "div",
      "columns",
      part("Timeline", "timeline", timeline(build.phases)),
      part("Environment and files", "facts", factList(build.facts)),
    ),
  );
}

const part = (heading, name, ...content) =>
  content.some(Boolean) && element("section", name, element("h3", "", heading), content);
const note = (text) => element("p", "quiet", text);
const leftOut = (count) => count && note(`And ${thousands(count)} more, which the JSON report holds.`);
const bullets = (items) => items.length && element("ul", "", items.map((item) => element("li", "", item)));
const codeBlock = (lines) => element("div", "code", lines);
const factList = (facts) =>
  element("dl", "", facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));

function context(failure) {
  const line = ([number, text]) =>
    element("div", number === failure.line ? "numbered minus" : "numbered", element("span", "", String(number ?? "")), text);
  return failure.context.length && codeBlock(failure.context.map(line));
}

function differenceList(differences) {
  const line = (text) => element("div", { "+": "plus", "-": "minus" }[text[0]], text);
  const lines = (detail, open) => {
    const summary = element("summary", "", counted(detail.length, "line"));
    return Object.assign(element("details", "lines", summary, codeBlock(detail.map(line))), { open });
  };
  return bullets(
    differences.map(({ kind, text, decisive, detail, unfolded }) => [
      element("span", decisive ? "tag different" : "tag", kind),
      text,
      detail.length && lines(detail, unfolded),
    ]),
  );
}

// Each phase starts where the one before it ended. The log and the replay share one scale.
function timeline(phases) {
  const sides = ["logged", "replayed"].map((name, index) => {
    const times = phases.map((phase) => phase[index + 1]);
    return { name, times, total: times.reduce((sum, time) => sum + (time ?? 0), 0), elapsed: 0 };
  });
  const timed = sides.filter((side) => side.total > 0);
  if (!timed.length) return null;
  const scale = 100 / Math.max(...timed.map((side) => side.total));
  const lane = (side, index) => {
    const time = side.times[index];
    const bar = element("span", `bar ${side.name}`);
    bar.style.marginLeft = `${side.elapsed * scale}%`;
    bar.style.width = `${time * scale}%`;
    side.elapsed += time ?? 0;
    const shown = time !== null;
    return element("div", "lane", element("span", "track", shown && bar), element("span", "time", shown ? duration(time) : "–"));
  };
  const rows = phases.map(([name], index) =>
    element("div", "phase", element("span", "clip", name), element("div", "", timed.map((side) => lane(side, index)))),
  );
  const legend = timed.map((side) => element("span", side.name, `${side.name} ${duration(side.total)}`));
  return element("div", "", rows, element("p", "legend", legend));
}
