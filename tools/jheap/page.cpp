// The page draws itself from the JSON report. Names reach it only as text nodes and titles, never as markup.
#include "tools/common/text.h"
#include "tools/jheap/report.h"

namespace siphon::tools {
namespace {

constexpr std::string_view kPage = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>jheap</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 75rem; margin: auto; padding: 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; margin: 0; }
h2 { font-size: 1.1rem; margin-bottom: .4rem; }
#partial:not(:empty) { border: 2px solid #c33; padding: .5rem; }
#map { position: relative; overflow: hidden; height: 26rem; }
#map div { position: absolute; box-sizing: border-box; overflow: hidden; white-space: nowrap; text-overflow: ellipsis;
  border: 1px solid #0006; text-indent: 4px; color: #111; font-size: 12px; cursor: pointer; }
#map div:hover { filter: brightness(1.08); }
details > :not(summary) { margin: .1rem 0 .1rem 1.4rem; }
summary { cursor: pointer; }
summary:focus { background: #8884; }
.leaf > summary { list-style: circle inside; }
b { display: inline-block; min-width: 9rem; font-variant-numeric: tabular-nums; }
details p { font: 13px/1.5 ui-monospace, monospace; }
</style>
<h1></h1>
<p id="totals"></p>
<p id="partial"></p>
<h2>Retained size</h2>
<div id="map"></div>
<h2>What holds the memory</h2>
<div id="tree"></div>
<div id="unreachable" hidden><h2>Not strongly reachable, with shares of the whole dump</h2></div>
<noscript>This page needs JavaScript.</noscript>
<script>
const report = @REPORT@;
const byId = id => document.getElementById(id);
const count = number => number.toLocaleString('en');
const shortName = name => name.replace(/^([a-z]\w*\.)+/, '');

function size(bytes) {
  const unit = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return `${(bytes / 1024 ** unit).toFixed(unit ? 1 : 0)} ${['B', 'KB', 'MB', 'GB', 'TB'][unit]}`;
}

function add(parent, tag, text = '') {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function addBranch(parent, branch, whole) {
  const details = add(parent, 'details');
  branch.row = add(details, 'summary');
  add(branch.row, 'b', `${size(branch.retained)} (${(100 * branch.retained / whole).toFixed(1)} %)`);
  branch.row.append(` ${branch.classLoader ? 'class loader: ' : ''}${count(branch.count)} × ${branch.class}`);
  if (branch.path?.length > 1) branch.row.append(`, held by ${branch.path[0]}`);
  const facts = {
    path: branch.path?.join(' → '),
    inside: branch.inside?.join(' → '),
    holds: branch.holds?.map(share => `${count(share.count)} × ${share.class} (${size(share.size)})`).join(', '),
    strings: branch.strings?.map(text => `"${text}"`).join(', '),
  };
  for (const [label, text] of Object.entries(facts)) if (text) add(details, 'p', `${label}: ${text}`);
  for (const child of branch.children ?? []) addBranch(details, child, whole);
  details.classList.toggle('leaf', details.children.length === 1);
}

function reveal(branch) {
  for (let at = branch.row.parentElement; at.tagName === 'DETAILS'; at = at.parentElement) at.open = true;
  branch.row.focus();
}

// Each branch in turn takes its share of what is left, across the longer side.
function addTiles(branches, total, [x, y, width, height], hue, depth) {
  for (const [index, branch] of branches.entries()) {
    const share = Math.min(branch.retained / total, 1), isWide = width > height;
    const [w, h] = isWide ? [width * share, height] : [width, height * share];
    const ownHue = hue ?? (205 + 67 * index) % 360;
    const name = branch.path?.[0] ?? `${count(branch.count)} × ${shortName(branch.class)}`;
    const tile = add(byId('map'), 'div', w > 40 && h > 18 ? `${size(branch.retained)} ${name}` : '');
    tile.title = `${size(branch.retained)} ${name}`;
    tile.onclick = () => reveal(branch);
    Object.assign(tile.style, {left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px`,
                               background: `hsl(${ownHue} 60% ${Math.min(68 + 6 * depth, 94)}%)`});
    const inner = [x + 4, y + 20, w - 8, h - 24];
    if (w > 40 && h > 44) addTiles(branch.children ?? [], branch.retained, inner, ownHue, depth + 1);
    if (isWide) [x, width] = [x + w, width - w]; else [y, height] = [y + h, height - h];
    total -= branch.retained;
  }
}

function drawMap() {
  const shown = [...report.findings, ...report.unreachable].sort((a, b) => b.retained - a.retained);
  const map = byId('map'), total = shown.reduce((sum, finding) => sum + finding.retained, 0);
  map.replaceChildren();
  addTiles(shown, total, [0, 0, map.clientWidth, map.clientHeight], null, 0);
}

document.title = document.querySelector('h1').textContent = `jheap: ${report.source}`;
byId('totals').textContent = `${size(report.reachableSize)} in ${count(report.reachableObjects)} objects are strongly ` +
    `reachable; ${size(report.size - report.reachableSize)} are not. A click on a tile opens it in the tree.`;
if (report.partial) byId('partial').textContent = `PARTIAL: the dump is incomplete: ${report.partial}.`;
for (const finding of report.findings) addBranch(byId('tree'), finding, report.reachableSize);
for (const finding of report.unreachable) addBranch(byId('unreachable'), finding, report.size);
byId('unreachable').hidden = report.unreachable.length === 0;
byId('tree').firstChild?.setAttribute('open', '');
drawMap();
addEventListener('resize', drawMap);
</script>
</html>
)html";

}  // namespace

std::string reportPage(const Report& report) {
  // Without a '<', no name can end the script or open a comment.
  return replaceAll(kPage, "@REPORT@", replaceAll(trim(reportJson(report).line()), "<", "\\u003c"));
}

}  // namespace siphon::tools
