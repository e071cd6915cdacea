/** The catalog of bundled extensions, read from their modules, and what the relay says when one is missing or broken. */
import type { Catalog, ModuleInfo } from "../../rql/catalog.ts";
import { Fault } from "../../rql/fault.ts";
import { fold } from "../../rql/names.ts";
import { method, type Peer } from "../peer.ts";

export interface BundledExtension {
  id: string;
  description: string;
  /** The sources, members and calls that it declares, other than on its own rows, folded. */
  words: Set<string>;
}

const reloadModules = method<object, string>("rql.reload");
export const installedExtensions = method<object, ModuleInfo[]>("rql.extensions");

const sources = import.meta.glob<string>("../../extensions/*/module.gd", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The comment under a module's `extends` line. */
export function descriptionOf(source: string): string {
  const comment = /^extends .*\r?\n((?:##.*\r?\n)*)/m.exec(source)?.[1] ?? "";
  return comment.replaceAll(/(^|\s+)## ?/g, " ").trim();
}

export const bundledExtensions: BundledExtension[] = Object.entries(sources).map(([path, source]) => ({
  id: path.split("/").at(-2)!,
  description: descriptionOf(source),
  words: new Set(
    [...source.matchAll(/^func (?:source|godot|member|query|call|command)_(\w+?)(?:__\w+)?\((?!\w+: _)/gm)].map(
      ([, word]) => fold(word!),
    ),
  ),
}));

/** Has the peer look for added, changed and removed modules. */
export async function modulesChanged(peer: Peer): Promise<boolean> {
  const before = peer.catalogHash;
  return (await peer.invoke(reloadModules, {})) !== before;
}

export function isUnknownName({ code }: Fault): boolean {
  return ["unknown-source", "unknown-function", "unknown-member"].includes(code);
}

/** Adds to an error about an unknown name where that name could come from. */
export function withExtensionHint(error: Fault, query: string, catalog: Catalog): Fault {
  const name = /^(?:call\s+)?(?:\w+\.)*(\w*)/i.exec(error.span ? query.slice(error.span.start) : "")![1]!;
  const [declared] = catalog.named(name, "member");
  const offers = declared ? [] : missingFrom(catalog).filter(({ words }) => words.has(fold(name)));
  const broken = catalog.modules.find(({ problem }) => problem);
  const notes = [
    declared && error.code === "unknown-source" && `${name} is a member of a ${declared.receiver}: ... | get ${name}`,
    /^(where|limit|sort)$/i.test(name) && `Put a bar before each stage: ... | ${name} ...`,
    offers.length > 0 && `An extension adds ${name}: ${offers.map(({ id }) => installCommand(id)).join(", or ")}`,
    broken && `The extension ${broken.name} is left out: ${broken.problem}`,
  ];
  return new Fault({ ...error.toJSON(), hint: [error.hint, ...notes].filter(Boolean).join("\n") });
}

/** How to get the bundled extension of exactly that id, if the project lacks it. */
export function extensionOffer(id: string, catalog: Catalog): string | undefined {
  const extension = missingFrom(catalog).find((each) => each.id === id);
  return extension && `The ${id} extension is not installed. ${extension.description} Run: ${installCommand(id)}`;
}

function missingFrom({ modules }: Catalog): BundledExtension[] {
  return bundledExtensions.filter(({ id }) => !modules.some(({ name, extension }) => extension && name === id));
}

function installCommand(id: string): string {
  return `godot-cli install-extension ${id}`;
}
