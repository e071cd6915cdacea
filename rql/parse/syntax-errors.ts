/** Says what a query that does not parse was probably meant to be. */
import { Fault } from "../fault.ts";
import { didYouMean } from "../names.ts";

const stageNames =
  "where select sort first limit skip get recurse distinct group-by count sum min max avg describe set call".split(" ");

const callHint = (name: string): string => `Calls need their stage: | call ${name}(...)`;

/** Stages of other languages, and what does their work here. */
const foreignStages: [RegExp, string][] = [
  [/^(delete|remove|destroy|free|queue_free|drop)$/i, "Write: | call Free()"],
  [/^(update|assign)$/i, "Write: | set name = value"],
  [/^(length|len|size|wc)$/i, "Write: | count"],
  [/^(head|top)$/i, "Write: | first 5"],
  [/^(last|tail|reverse)$/i, "Write: | sort $index desc | first"],
  [/^(unique|uniq|unique_by)$/i, "Write: | distinct"],
  [/^(each|foreach|for)$/i, "`set` and `call` already apply to each item."],
  [/^(group)$/i, "Write: | group-by class"],
  [/^(having|grep|find|match)$/i, "Write: | where condition"],
  [/^(flatten|pluck|children|parent|keys)$/i, "Write: | get member"],
  [/^(add|create|insert|new)$/i, 'Write: | call AddChild("Node2D", "Name")'],
  [/^(save)$/i, "Write: editor | call SaveScene()"],
  [/^(rename)$/i, 'Write: | set name = "New"'],
];

/** Habits from other languages. Each pattern is tried on the query without its quoted texts, up to a little past the error. */
const habits: [RegExp, string][] = [
  [/#[\da-f]{3,8}\b[^\n]*$/i, 'Put the colour in quotes: "#ff8800"'],
  [/^\s*select\b/i, "RQL starts with its source: nodes | where visible | select name position"],
  [/^\s*update\b/i, 'Write: nodes | where name == "X" | set visible = false'],
  [/^\s*delete\b/i, 'Write: nodes | where name == "X" | call Free()'],
  [/^\s*(insert|create)\b/i, 'Write: editor | call CreateNode("Node2D", {name: "X"})'],
  [
    /(^|;)\s*(from|where|set|call|sort|count)\s+\S*$/i,
    "Start with a source and a bar: nodes | where ..., editor | call ...",
  ],
  [/(^|;)\s*(var|const)\s/, "Write: let name = value; ... For GDScript statements, use script-execute."],
  [
    /(^|;)\s*(for|foreach|while|if|func|return)\b/,
    "RQL has no blocks: range(0, 3) | call ... repeats, and where filters. For GDScript, use script-execute.",
  ],
  [
    /(=>|->)\s*\S*$|\b(func|lambda)\b[^|]*$/,
    "No lambda is needed: name the member itself, as in children.any(visible) or | where visible",
  ],
  [
    /select\s*\*\S*$/i,
    "Leave `select` out for the default columns, or use `select props`. `| describe` lists the members.",
  ],
  [/\bi?like\s*\S*$/i, 'Use starts-with, ends-with, contains or matches: name starts-with "Enemy"'],
  [/\bbetween\s*\S*$/i, "Write: x >= 1 and x <= 2"],
  [/(=~|~=|~)\S*$/, 'Write: name matches "pattern"'],
  [/\b(instanceof|extends|inherits)\s*\S*$/i, "Write: $ is Light3D"],
  [/(^|[\s(|,=])%\w*$/, 'Write: godot.find("%Name")'],
  [/\$""\S*$/, 'Write: godot.find("Path/To/Node")'],
  [/\bnew\s+\w*\S*$/, 'A resource is {$type: "BoxMesh"}; a node comes from editor | call CreateNode("Node2D")'],
  [
    /(^|[\s(|])\.[\w[]\S*$|\[\]\S*$/,
    "Members need no leading dot, and lists stream by themselves: nodes | where visible | select name",
  ],
  [/\bres:\S*$/, 'Put the path in quotes: "res://..."'],
  [/\/\/\S*$/, "A comment starts with #."],
  [/\bif\b[^|]*$/, "Write: condition ? a : b"],
  [/\?\?\S*$/, "Write: coalesce(a, b)"],
  [/\?\.\S*$/, "A plain dot is safe on null."],
  [/\*\*\S*$|\^\S*$/, "Write: pow(a, b)"],
  [/[<>]=?[^|&]*[<>]=?\S*$/, "Compare twice: x > 1 and x < 2"],
  [/[“”‘’]\S*$/, 'Use straight quotes: "text"'],
  [/`\S*$/, 'Use quotes, and join with +: "Cube" + $index'],
  [/\|\s*set\b[^|=]*$|\|\s*set\b[^|]*[\w.\]]\s*==\S*$/i, "Write: | set name = value, other = value"],
  [/\|\s*set\b[^|]*\s[\w.]+=?\S*$/i, "Separate assignments with commas: | set a = 1, b = 2"],
  [
    /[\w)\]"]\s+(where|select|sort|order|limit|first|set|call|count|group)\b\S*$/i,
    "Put a bar before each stage: nodes | where ... | select ...",
  ],
  [/\n\s*\w\S*$/, "Separate statements with `;`."],
];

/** `before` is the query up to the error, without the insides of its quoted texts. */
export function syntaxFault(query: string, at: number, before: string, expected: string): Fault {
  const token = /^(?:[\w$#-]+|\S{1,2})?/.exec(query.slice(at))![0];
  const span = { start: at, end: at + token.length };
  const fault = (code: string, message: string, hint: string): Fault => new Fault({ code, message, hint, span });

  if (/(?<!\|)\|\s*$/.test(before) && /^[a-z_]/i.test(token) && !stageNames.includes(token.toLowerCase())) {
    const isCall = query[span.end] === "(";
    const hint =
      foreignStages.find(([pattern]) => pattern.test(token))?.[1] ??
      didYouMean(token, stageNames) ??
      (isCall ? callHint(token) : `For a member write \`| get ${token}\`. The stages: ${stageNames.join(" ")}.`);
    return fault("unknown-stage", `There is no stage "${token}".`, hint);
  }
  if (/^["']/.test(token) && !before.endsWith("$") && !/^("[^"]*"|'[^']*')/.test(query.slice(at))) {
    return fault("syntax-error", "This text has no closing quote.", 'Close it, and write \\" for a quote inside it.');
  }
  const habit = habits.find(([pattern]) => pattern.test((before + token.replace(/^["'].*/, '""')).slice(-400)))?.[1];
  const found = token ? `Unexpected "${token}"` : "The query ends too soon";
  const wanted = expected.length < 60 ? `: expected ${expected}` : "";
  const shape = "A request is `source | stage | stage; ...`. rql-schema with no name shows the language.";
  return fault("syntax-error", `${found}${wanted}.`, habit ?? shape);
}
