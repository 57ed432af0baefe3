// The style sheet and the script of the page. Neither holds any of the user's text.
#pragma once

namespace sdfgxx::detail::show {

inline constexpr const char* page_style = R"(
* { box-sizing: border-box; }
body { margin: 0; font: 15px/1.45 system-ui, sans-serif; color: #1f2933; background: #f5f7fa; }
header { padding: 14px 24px; background: #1f2933; color: #fff; display: flex; flex-wrap: wrap; gap: 4px 28px;
         align-items: baseline; }
h1 { margin: 0; font: 600 20px ui-monospace, monospace; overflow-wrap: anywhere; }
header b { color: #9fe0bd; }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px; padding: 16px 24px; }
section { background: #fff; border: 1px solid #d9dee5; border-radius: 8px; padding: 12px 16px; }
section.wide, .legend { grid-column: 1 / -1; }
h2 { margin: 0 0 8px; font-size: 16px; }
h2 label { float: right; font-weight: 400; font-size: 13px; }
h3 { margin: 10px 0 2px; font-size: 13px; color: #52606d; overflow-wrap: anywhere; }
ul { margin: 0; padding-left: 20px; overflow-wrap: anywhere; }
.scroll { overflow: auto; max-height: 42vh; }
.picture, .wide .scroll { max-height: 88vh; }
pre { margin: 0; font: 12.5px/1.5 ui-monospace, monospace; }
pre span { display: block; white-space: pre-wrap; overflow-wrap: anywhere; padding-left: 13ch; text-indent: -13ch; }
pre i { display: inline-block; width: 5ch; margin-right: 2ch; text-align: right; font-style: normal; color: #7b8794;
        user-select: none; text-indent: 0; }
[data-line] { cursor: pointer; }
span.chosen, li.chosen { background: #ffe9a8; }
.legend { font-size: 13px; color: #52606d; }
.legend span { display: inline-block; margin: 2px 6px 2px 0; padding: 1px 10px; border: 1px solid; border-radius: 6px;
               color: #1f2933; }
svg { display: block; margin: auto; max-width: 100%; height: auto; font: 12px ui-monospace, monospace; }
section:has(:checked) svg { max-width: none; }
svg text { fill: #1f2933; white-space: pre; }
svg .middle, svg .memlet { text-anchor: middle; }
svg .heading { fill: #3e4c59; font-weight: 600; }
svg .memlet { font-size: 11.5px; fill: #3e4c59; }
svg .argument rect { stroke-width: 1.6; }
svg .chosen > rect { stroke: #e8590c; stroke-width: 3; }
svg .tip { fill: #52606d; }
svg .arrow { fill: none; stroke: #52606d; }
svg .arrow.update { stroke-dasharray: 5 3; }
svg .arrow.value { stroke-dasharray: 1 3; }
svg .arrow.control { stroke: #3b6fb0; stroke-width: 2; }
@media (max-width: 900px) { main { grid-template-columns: minmax(0, 1fr); padding: 12px; } }
)";

// A click on a figure, a reason or a line of source marks all that belong to that line, and brings them into view.
inline constexpr const char* page_script = R"(
document.addEventListener('click', event => {
  const clicked = event.target.closest('[data-line]');
  if (!clicked) return;
  const shown = new Set([clicked.closest('.scroll')]);
  for (const item of document.querySelectorAll('[data-line]')) {
    const pane = item.closest('.scroll');
    if (!item.classList.toggle('chosen', item.dataset.line === clicked.dataset.line) || shown.has(pane)) continue;
    shown.add(pane);
    pane.scrollBy(0, item.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 4);
  }
});
)";

}  // namespace sdfgxx::detail::show
