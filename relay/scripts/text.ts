/** Changes to a script's text that keep the way it was saved: its byte order mark and its line ends. */
import { structuredPatch } from "diff";
import { Fault } from "../../rql/fault.ts";
import { plain } from "../text.ts";

export interface Edit {
  old: string;
  new: string;
  /** Replaces every occurrence, where otherwise there must be exactly one. */
  all?: boolean;
}

const BOM = "\uFEFF";
/** Diffing is quadratic in the number of changed lines. */
const MAX_CHANGED_LINES = 2000;

export function linesOf(text: string): string[] {
  return text ? plain(text).replace(/\n$/, "").split("\n") : [];
}

function lineEndOf(saved: string): string {
  const windows = saved.split("\r\n").length - 1;
  return windows > saved.split("\n").length - 1 - windows ? "\r\n" : "\n";
}

export function replaceWhole(saved: string, content: string): string {
  if (plain(saved) === plain(content)) return saved;
  return (saved.startsWith(BOM) ? BOM : "") + plain(content).replaceAll("\n", lineEndOf(saved));
}

/** Applies each edit to the result of the one before. Every byte outside the replaced text stays as it was. */
export function applyEdits(saved: string, edits: Edit[]): string {
  const lineEnd = lineEndOf(saved);
  return edits.reduce((text, edit, index) => {
    const searched = text.replaceAll("\r\n", "\n");
    const old = edit.old.replaceAll("\r\n", "\n");
    const pieces = searched.split(old);
    const label = edits.length > 1 ? `Edit ${index + 1}: ` : "";
    if (pieces.length === 1) throw absent(label, searched, old);
    if (pieces.length > 2 && !edit.all) throw ambiguous(label, pieces, old);

    let at = 0;
    const take = (piece: string): string => {
      const from = at;
      for (let left = piece.length; left > 0; left--) at += text.startsWith("\r\n", at) ? 2 : 1;
      return text.slice(from, at);
    };
    const kept = pieces.map((piece) => [take(piece), take(old)][0]);
    return kept.join(edit.new.replaceAll(/\r?\n/g, lineEnd));
  }, saved);
}

function absent(label: string, text: string, old: string): Fault {
  const wanted = old
    .trim()
    .split("\n")
    .map((line) => line.trim());
  const lines = text.split("\n");
  const nearly = `\n${lines.map((line) => line.trim()).join("\n")}\n`.split(`\n${wanted.join("\n")}\n`);
  const line = nearly.length > 1 ? nearly[0]!.split("\n").length : undefined;
  return new Fault({
    code: "no-match",
    message: `${label}\`old\` is not in the file. Nothing was written.`,
    detail: line ? lines.slice(line - 1, line - 1 + Math.min(wanted.length, 10)).join("\n") : undefined,
    hint: line
      ? `Line ${line} differs only in white space: copy it as shown.`
      : "Read the file again with script-read.",
  });
}

function ambiguous(label: string, pieces: string[], old: string): Fault {
  const lines = pieces
    .slice(0, -1)
    .slice(0, 10)
    .map(
      (_, at) =>
        pieces
          .slice(0, at + 1)
          .join(old)
          .split("\n").length,
    );
  return new Fault({
    code: "ambiguous-match",
    message: `${label}\`old\` occurs ${pieces.length - 1} times, on lines ${lines.join(", ")}. Nothing was written.`,
    hint: "Include more of the text around it, or set `all`.",
  });
}

/** The hunks of a unified diff, with how many lines it adds and removes. */
export function compare(before: string, after: string): { diff: string; added: number; removed: number } {
  const options = { context: 1, maxEditLength: MAX_CHANGED_LINES };
  const [old, changed] = [linesOf(before), linesOf(after)];
  const hunks = structuredPatch("", "", plain(before), plain(after), "", "", options)?.hunks ?? [
    {
      oldStart: 1,
      oldLines: old.length,
      newStart: 1,
      newLines: changed.length,
      lines: [...old.map((line) => `-${line}`), ...changed.map((line) => `+${line}`)],
    },
  ];
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const count = (sign: string): number => hunks.flatMap(({ lines }) => lines.filter((line) => line[0] === sign)).length;
  const diff = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return { diff: diff.join("\n"), added: count("+"), removed: count("-") };
}
