// How the HTML report looks, in light and dark.
#include "report/formats/Html.h"

namespace bittrue::html {

constexpr llvm::StringLiteral styleRules = R"css(
:root {
  color-scheme: light dark;
  --page: #f4f5f7; --card: #fff; --well: #f7f8fa; --rule: #dde1e7;
  --ink: #1b2130; --dim: #5d6778; --blue: #1f5fcc; --violet: #7440bf;
  --red: #c5262f; --amber: #935f00; --green: #17753c;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e1117; --card: #171b24; --well: #11151c; --rule: #2c3340;
    --ink: #e3e7ee; --dim: #97a1b3; --blue: #79aeff; --violet: #c5a3ff;
    --red: #ff8080; --amber: #e8b552; --green: #63d18a;
  }
}
.error, .removed { --tone: var(--red) }
.warning, .missed { --tone: var(--amber) }
.ok, .added { --tone: var(--green) }
.note, .row:target { --tone: var(--blue) }

* { box-sizing: border-box }
body {
  max-width: 1140px; margin: 0 auto; padding: 24px 24px 64px;
  background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, "Segoe UI", "Liberation Sans", sans-serif;
}
h1, h3, h4, h5, p, pre, ol, figure { margin: 0; padding: 0 }
h1, h3, p, li { overflow-wrap: anywhere }
h2 { margin: 28px 0 10px; font-size: 17px }
h3 { margin: 8px 0 12px; font-size: 18px; line-height: 1.35 }
h4, h5, thead th, .label {
  color: var(--dim); font-size: 11.5px; font-weight: 600;
  letter-spacing: .05em; text-transform: uppercase;
}
h4 { margin-bottom: 6px }
h4 code { color: var(--ink); line-height: 1; letter-spacing: 0; text-transform: none }
pre + h4 { margin-top: 14px }
code, pre, .code, .place, .chip, .number, .bits { font: 12.5px/1.6 var(--mono) }
pre { overflow-x: auto }
a { color: var(--blue); text-decoration: none }
a:hover { text-decoration: underline }
small, figcaption, .aside, .legend { color: var(--dim); font-size: 12.5px; font-weight: 400 }
p.aside { margin-top: 10px }
span.place { color: var(--dim) }
.differs { color: var(--red) }

header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 14px; margin-bottom: 16px }
.brand { width: 100%; font-size: 17px; font-weight: 700 }
.brand b { color: var(--blue) }
.brand code { margin-left: 12px; color: var(--dim) }
h1 { color: var(--tone); font-size: 28px; letter-spacing: -.01em }
.work { color: var(--dim) }

.card {
  margin-bottom: 16px; padding: 16px 20px; overflow-x: auto;
  border: 1px solid var(--rule); border-radius: 10px; background: var(--card);
}
.card.error, .card.warning { border-left: 4px solid var(--tone) }
.card:target { outline: 2px solid var(--tone) }
.pill, .chip { display: inline-block; padding: 0 8px; border-radius: 10px }
.pill { white-space: nowrap; background: var(--tone); color: var(--card); font-size: 12.5px; font-weight: 700; line-height: 20px }
.chip { background: color-mix(in srgb, var(--dim) 13%, transparent); font-size: 12px }
.meta .place, .chain .place { margin-left: 6px }
.index li { display: flex; align-items: baseline; gap: 12px; padding: 4px 0 }
.index .pill { flex: 0 0 80px; text-align: center }
.index .pill + a { flex: 1; color: var(--ink) }
.index .place { max-width: 40% }
.text { margin: 8px 0; white-space: pre-wrap }
.card > .text:first-child, h4 + .text { margin-top: 0 }
.card > .text:last-child { margin-bottom: 0 }
.label { margin-right: 6px }
.cause { margin-top: 12px; padding: 8px 12px; border-radius: 6px; background: color-mix(in srgb, var(--blue) 10%, transparent) }
.cause .label { color: var(--blue) }
.detail { max-height: 24em; margin-bottom: 12px; overflow: auto }
.block { min-width: 0; margin-top: 16px }
.evidence { display: flex; flex-wrap: wrap; gap: 0 44px }

.code { overflow: hidden; border: 1px solid var(--rule); border-radius: 6px; background: var(--well) }
.row { display: flex; min-width: 0; scroll-margin: 30vh }
.row b, .row small { flex: none; padding-right: 12px; color: var(--dim); font: inherit; text-align: right; user-select: none }
.row b { min-width: 60px; padding-left: 8px }
.row small { min-width: 104px; border-right: 1px solid var(--rule) }
.row code { min-width: 0; padding: 0 8px 0 4ch; text-indent: -4ch; white-space: pre-wrap; overflow-wrap: anywhere }
.row:is(.error, .warning, .note, .missed, .added, .removed, :target) {
  background: color-mix(in srgb, var(--tone) 12%, transparent); box-shadow: inset 3px 0 var(--tone);
}
.row i { font-style: normal }
.row u { text-decoration: underline 2px var(--tone, var(--dim)); text-underline-offset: 3px }
.c { color: var(--dim) } .s { color: var(--green) } .v { color: var(--blue) } .o { color: var(--violet) }
.gap { grid-column: 1 / -1; padding: 2px; background: color-mix(in srgb, var(--dim) 10%, transparent); color: var(--dim); text-align: center }
.said {
  padding: 5px 12px 5px 60px; box-shadow: inset 3px 0 var(--tone); overflow-wrap: anywhere;
  border-bottom: 1px solid var(--rule); background: var(--card);
  font: 13.5px/1.5 system-ui, "Segoe UI", "Liberation Sans", sans-serif;
}
.row:has(small) + .said { padding-left: 164px }
.said a { margin-right: 4px; color: var(--tone); font-weight: 700 }
.listing { padding: 0 }
.listing h3 { margin: 10px 16px; font: 600 13px var(--mono) }
.listing .code { padding: 6px 0; border-width: 1px 0 0; border-radius: 0 }
.sides { display: grid; grid-template-columns: 1fr 1fr; column-gap: 6px }
.sides h5 { padding: 4px 12px; border-bottom: 1px solid var(--rule) }
.blank { background: repeating-linear-gradient(-45deg, var(--rule) 0 1px, transparent 1px 7px) }

table { border-collapse: collapse }
th { font-weight: 600; text-align: left }
:is(.readings, .inputs) :is(th, td) { padding: 1px 16px 1px 0; font-size: 13px; vertical-align: baseline }
:is(.readings, .inputs) th { white-space: nowrap }
.inputs pre { white-space: pre-wrap; overflow-wrap: anywhere }
.operand, .operand th { color: var(--dim); font-weight: 400 }
.operand + .first > * { border-top: 1px solid var(--rule) }
.number { text-align: right; white-space: nowrap }
.long { min-width: 16ch; max-width: 44ch; white-space: normal; overflow-wrap: anywhere }
.bits { color: var(--dim); text-align: right }
.bits span { display: inline-block; margin-left: .7ch }
mark { background: var(--red); color: var(--card); font-weight: 700 }
.first mark { background: color-mix(in srgb, var(--blue) 20%, transparent); color: var(--ink) }
.map svg { display: block; max-width: 100%; margin-bottom: 4px; fill: var(--rule) }
.map .differs { fill: var(--red) }

.chain { margin-left: 5px; list-style: none }
.chain li { position: relative; padding: 0 0 8px 20px; border-left: 2px solid var(--rule) }
.chain li:last-child { padding-bottom: 0; border-color: transparent }
.chain li:not(.aside)::before {
  content: ""; position: absolute; top: 6px; left: -7px; width: 8px; height: 8px;
  border: 2px solid var(--dim); border-radius: 50%; background: var(--card);
}
.chain li.parts::before { border-color: var(--red); background: var(--red) }
.chain strong { font-size: 13.5px }
.chain .op { color: var(--violet); font-weight: 700 }
.chain .readings, .chain .code { margin: 6px 0 }
summary { cursor: pointer }
summary::marker { color: var(--dim); font-size: 11px }
.values > span { margin-left: 12px; font-size: 13px }

.grid { width: 100%; font-size: 13.5px; font-variant-numeric: tabular-nums }
.grid :is(th, td) { padding: 5px 16px 5px 0; line-height: 1.3; white-space: nowrap }
.grid tbody th { min-width: 150px; white-space: normal; overflow-wrap: anywhere }
.grid tbody tr { height: 36px; border-top: 1px solid var(--rule) }
.grid thead:not(:first-child) th { padding-top: 22px }
.grid td:empty::after { content: "–"; color: var(--dim) }
.grid small { display: block; font-size: 12px }
.grid .place { font-size: 11.5px; white-space: nowrap }
.range { display: block; width: 260px }
.range path { stroke: var(--ink); opacity: .5 }
.type { --paint: var(--rule) } .seen { --paint: var(--blue) } .beyond { --paint: var(--red) }
.kept { --paint: var(--green) }
.range rect, .search circle { fill: var(--paint) }
.range.bins { width: 360px }
.search svg { width: 100% }
.search path { stroke: var(--rule) }
.search .ring { fill: none; stroke: var(--ink) }
.legend { margin-bottom: 12px }
.legend i { display: inline-block; width: 18px; height: 9px; margin-right: 6px; border-radius: 2px; background: var(--paint) }
.legend :is(i, span):not(:first-child) { margin-left: 14px }
.meter { display: inline-block; width: 200px; height: 8px; margin-right: 8px; border-radius: 4px; background: var(--rule) }
.meter i { display: block; min-width: 2px; height: 100%; border-radius: 4px; background: var(--tone) }
.map text { fill: var(--dim); font: 10px var(--mono); text-anchor: middle }
.tiles { display: flex; flex-wrap: wrap; gap: 8px; margin-bottom: 14px }
.tiles div { min-width: 130px; padding: 8px 14px; border: 1px solid var(--rule); border-radius: 6px; background: var(--well) }
.tiles strong { display: block; font-size: 19px }
.layers tbody tr { height: 26px }
.layers tbody th { font-weight: 400 }
.layers tbody :is(th, td) { padding-block: 2px }
.layers .error th { font-weight: 600 }

@media (max-width: 700px) {
  body { padding: 12px }
  .card:not(.listing) { padding: 12px }
  .index li { flex-wrap: wrap }
  .index .place { width: 100%; max-width: none }
}
)css";

Markup styleSheet() { return markup(styleRules); }

} // namespace bittrue::html
