// The viewer. Only one video's timeline and a part of the list are drawn at a time, so the page
// stays quick with thousands of videos. Names reach the page as text nodes, never as markup.
const LISTED_AT_ONCE = 200;
const LANE_PIXELS = 24;
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 18000, 86400];

const byId = (id) => document.getElementById(id);
const { classes, videos, scoreRange } = JSON.parse(byId("data").textContent);
const player = byId("player");
const slider = byId("threshold");
const hiddenClasses = new Set();
let video = null;
let threshold = null; // With none, the model's own thresholds hold.
let listed = LISTED_AT_ONCE;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

// Steps of the golden angle keep neighbouring classes apart.
const colour = (label) => `hsl(${(210 + 137.5 * label) % 360} 70% 76%)`;
const share = (seconds) => `${(100 * seconds) / (video.duration || 1)}%`;
const eventCount = (one) => Object.values(one.tallies).reduce((sum, [count]) => sum + count, 0);

function clock(seconds) {
  const tenths = Math.round(10 * seconds);
  const rest = (tenths % 600) / 10;
  return `${Math.floor(tenths / 600)}:${rest < 10 ? "0" : ""}${rest}`;
}

function* unpack(flat, width) {
  for (let at = 0; at < flat.length; at += width) {
    const [start, end, label, score, confident] = flat.slice(at, at + width);
    if (hiddenClasses.has(label)) continue;
    yield { start: start / 1000, end: end / 1000, label, score: score / 1000, confident };
  }
}

function drawList() {
  const wanted = byId("search").value.toLowerCase();
  const order = byId("order").value;
  const errors = (one) => (one.errors ? one.errors.count_error + one.errors.time_error / 1e7 : -1);
  const weight = { name: () => 0, events: eventCount, errors }[order];
  const fitting = videos
    .filter((one) => one.name.toLowerCase().includes(wanted))
    .map((one) => [weight(one), one])
    .sort((a, b) => b[0] - a[0]);
  const links = fitting.slice(0, listed).map(([, one]) => {
    const counts = one.errors ? `${one.errors.found} / ${one.errors.true}` : eventCount(one);
    const title = one.errors ? "events found / labelled" : "events";
    const href = `#${new URLSearchParams({ video: one.name })}`;
    const ariaCurrent = one === video ? "true" : null;
    return make("a", { href, ariaCurrent }, one.name, make("small", { title }, counts));
  });
  const scrolled = byId("videos").scrollTop;
  fill(byId("videos"), links);
  byId("videos").scrollTop = scrolled;
  byId("more").hidden = fitting.length <= listed;
}

function place(element, start, end) {
  Object.assign(element.style, { left: share(start), width: share(end - start) });
  return element;
}

function drawTrack(track, segments, more = []) {
  const laneEnds = [];
  const bars = segments.sort((a, b) => a.start - b.start).map((segment) => {
    const { start, end, label, score, confident } = segment;
    // Neighbours that overlap by a hair share a lane.
    let lane = laneEnds.findIndex((taken) => taken <= start + 0.05 * (end - start));
    if (lane < 0) lane = laneEnds.length;
    laneEnds[lane] = end;
    const text = Number.isNaN(score) ? classes[label] : `${classes[label]} ${score.toFixed(2)}`;
    const title = `${text}, ${start.toFixed(2)} to ${end.toFixed(2)} s`;
    const bar = make("div", { title, className: confident === 0 ? "segment unsure" : "segment" }, text);
    bar.dataset.start = start;
    Object.assign(bar.style, { top: `${lane * LANE_PIXELS + 1}px`, background: colour(label) });
    return place(bar, start, end);
  });
  fill(track, [...more, ...bars]);
  track.style.height = `${laneEnds.length * LANE_PIXELS}px`;
}

function unwatchedParts() {
  const edges = video.watched ? [0, ...video.watched.flat(), video.duration] : [];
  return edges.flatMap((start, at) =>
    at % 2 || edges[at + 1] <= start
      ? []
      : [place(make("div", { className: "unwatched" }, "not labelled"), start, edges[at + 1])],
  );
}

function drawRuler() {
  const zoom = 2 ** byId("zoom").value;
  byId("timeline").style.width = `${100 * zoom}%`;
  const step = TICK_SECONDS.find((seconds) => seconds * 12 * zoom >= video.duration) ?? video.duration;
  const ticks = Array.from({ length: Math.ceil(video.duration / step) }, (_, number) => {
    const tick = make("span", {}, clock(number * step));
    tick.style.left = share(number * step);
    return tick;
  });
  fill(byId("ruler"), ticks);
}

function drawTimeline() {
  const found = [...unpack(video.found, 5)].filter((row) =>
    threshold === null ? row.confident : row.score >= threshold,
  );
  drawTrack(byId("found"), found);
  drawTrack(byId("truth"), [...unpack(video.truth, 3)], unwatchedParts());
  byId("truth").hidden = byId("truth-title").hidden = video.watched?.length === 0;
  const rule = threshold === null ? "the model's thresholds" : threshold.toFixed(2);
  byId("shown").value = `${rule}: ${found.length} shown`;
  byId("reset").disabled = threshold === null;
}

function drawTallies() {
  const numbers = [...classes.keys()].filter((label) => !hiddenClasses.has(label));
  const rows = numbers
    .sort((a, b) => (b in video.tallies) - (a in video.tallies))
    .map((label) => {
      const [count, ...times] = video.tallies[label] ?? [0, 0, null, null];
      const cells = [classes[label], count, ...times.map((time) => time?.toFixed(2) ?? "-")];
      return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
    });
  fill(document.querySelector("#tallies tbody"), rows);
}

function movePlayhead(seconds, centre = false) {
  const frame = byId("window");
  byId("playhead").style.left = share(seconds);
  const at = byId("playhead").offsetLeft - frame.scrollLeft;
  if (centre || at < 0 || at > frame.clientWidth) frame.scrollLeft += at - frame.clientWidth / 2;
}

function seek(seconds, centre = false) {
  if (video.source) player.currentTime = seconds;
  movePlayhead(seconds, centre);
}

function showThresholds() {
  const scores = [...unpack(video.found, 5)].filter((row) => row.confident).map((row) => row.score);
  slider.value = scores.reduce((low, score) => Math.min(low, score - 0.005), scoreRange[1]);
}

function explain(text) {
  Object.assign(byId("unplayable"), { textContent: text, hidden: !text });
  player.hidden = Boolean(text);
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const chosen = videos.find((one) => one.name === address.get("video")) ?? videos[0];
  if (chosen !== video) {
    video = chosen;
    byId("name").textContent = video.analysed ? video.name : `${video.name} (not in the results)`;
    byId("tallies").hidden = !video.analysed;
    explain(video.source ? "" : "There is no file to play. Give dtpn report the folder as --videos.");
    if (video.source) player.src = video.source;
    else player.pause();
    if (threshold === null) showThresholds();
    drawList();
    drawTallies();
    drawTimeline();
  }
  const start = Number(address.get("t")) || 0;
  // A short event in a long video needs a closer look.
  const length = Number(address.get("end")) - start;
  byId("zoom").value = length > 0 ? Math.log2(video.duration / (30 * length)) : 0;
  drawRuler();
  seek(start, true);
}

function filterClasses() {
  hiddenClasses.clear();
  boxes.forEach((box, label) => box.checked || hiddenClasses.add(label));
  drawTallies();
  drawTimeline();
}

function checkAll(checked) {
  for (const box of boxes) box.checked = checked;
  filterClasses();
}

const boxes = classes.map((name, label) => {
  const box = make("input", { type: "checkbox", checked: true, onchange: filterClasses });
  const chip = byId("classes").appendChild(make("label", {}, box, name));
  chip.style.background = colour(label);
  return box;
});
byId("all").onclick = () => checkAll(true);
byId("none").onclick = () => checkAll(false);

[slider.min, slider.max] = [Math.floor(scoreRange[0]), Math.ceil(scoreRange[1])];
slider.oninput = () => {
  threshold = Number(slider.value);
  drawTimeline();
};
byId("reset").onclick = () => {
  threshold = null;
  showThresholds();
  drawTimeline();
};
byId("zoom").oninput = () => {
  drawRuler();
  movePlayhead(player.currentTime, true);
};
byId("timeline").onclick = ({ target, clientX }) => {
  const { left, width } = byId("timeline").getBoundingClientRect();
  seek(Number(target.dataset.start ?? ((clientX - left) / width) * video.duration));
};
byId("search").oninput = byId("order").onchange = drawList;
byId("more").onclick = () => {
  listed += LISTED_AT_ONCE;
  drawList();
};
for (const link of document.querySelectorAll(".moment")) {
  link.onclick = () => {
    byId("viewer").scrollIntoView();
    if (link.hash === location.hash) followAddress();
  };
}
player.ontimeupdate = () => movePlayhead(player.currentTime);
player.onerror = () => explain("The video cannot be played. If it has moved, make the report again.");
window.onhashchange = followAddress;
followAddress();
