export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1c2430; --soft: #626d7d; --line: #e4e7ec;
  --stage: #aab4c3; --work: #2f9e77; --quiet: #626d7d; --change: #2563eb; --stop: #b45309; --error: #d12f2f;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --card: #181d25; --text: #e3e8ef; --soft: #95a0b1; --line: #2a313c;
    --stage: #4d5868; --work: #3fb68b; --quiet: #95a0b1; --change: #6ea3ff; --stop: #f0a548; --error: #ff7b72;
  }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 20px 24px; min-width: 760px; max-width: 1600px; background: var(--page); color: var(--text); font: 13px/1.4 Inter, system-ui, sans-serif; }
header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 12px; }
header small { margin-left: auto; }
h1 { margin: 0; font-size: 20px; overflow-wrap: anywhere; }
p { margin: 0; font-size: 15px; }
p .badge, .name small { margin-left: 6px; }
small, label, dt { color: var(--soft); font-size: 12px; }
input { margin: 0 6px 0 0; vertical-align: -2px; }
section { margin: 10px 0 14px; padding-bottom: 4px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; overflow: clip; }
.quiet { --tone: var(--quiet); } .change { --tone: var(--change); } .stop { --tone: var(--stop); } .error { --tone: var(--error); }
.row { display: grid; grid-template-columns: minmax(220px, 25%) minmax(170px, 33%) 66px 1fr; gap: 0 12px; align-items: center; min-height: 22px; padding: 0 14px; }
.row:hover { background: var(--page); }
.row.head { position: sticky; top: 0; z-index: 1; min-height: 28px; margin-bottom: 4px; background: var(--card); border-bottom: 1px solid var(--line); color: var(--soft); font-size: 11px; }
.name { align-self: stretch; line-height: 22px; padding-left: calc(var(--depth, 0) * 16px); white-space: nowrap; overflow: hidden; text-overflow: ellipsis; background: repeating-linear-gradient(90deg, transparent 0 4px, var(--line) 0 5px, transparent 0 16px) 0 0 / calc(var(--depth, 0) * 16px) 100% no-repeat; }
.name b { font-weight: 600; }
.work .name b { color: var(--work); }
.filter.quiet .name, .filter.quiet .time { color: var(--soft); }
.time { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.badge { display: inline-block; margin: 1px 4px 1px 0; padding: 0 7px; border-radius: 9px; color: var(--tone); background: color-mix(in srgb, var(--tone) 13%, transparent); font-size: 12px; font-weight: 500; overflow-wrap: anywhere; }
.badge.quiet { padding: 0; background: none; font-weight: 400; }
.ticks { display: grid; grid-template-columns: repeat(4, 1fr); }
.ticks span { padding-left: 4px; border-left: 1px solid var(--line); white-space: nowrap; }
.lane { position: relative; align-self: stretch; background: linear-gradient(90deg, var(--line) 1px, transparent 0) 0 0 / 25% 100%; }
.lane i { position: absolute; top: calc(50% - 5px); height: 10px; min-width: 2px; border-radius: 2px; background: var(--tone, var(--quiet)); }
.lane .wait { top: calc(50% - 1px); height: 2px; opacity: .3; }
.stage .lane i { background: var(--stage); }
.work.quiet .lane i { background: var(--work); }
summary { cursor: pointer; list-style: none; }
summary .name::after { content: ' ▸'; color: var(--soft); }
[open] > summary .name::after { content: ' ▾'; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 12px; margin: 2px 14px 6px calc(var(--depth) * 16px + 14px); padding: 6px 10px; border-radius: 6px; background: var(--page); }
dd { margin: 0; font: 12px/1.4 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
#hide:checked ~ .tree .filter.quiet.leaf { display: none; }
`;
