import { compareMethod, endMethod, fateMethod, launchMethod, listMethod } from "../../../relay/game/methods.ts";
import { Debuggers } from "../debugger/debuggers.ts";
import { Games } from "../game/games.ts";
import { defineService } from "../service.ts";

export const launchService = defineService(launchMethod, async (options, workspace) => {
  const { pid, display, warnings, earlyErrors } = await Debuggers.of(workspace).launch(options.name, (extras) =>
    Games.of(workspace).launch(workspace, options, extras),
  );
  return { pid, display, warnings, earlyErrors };
});

export const listService = defineService(listMethod, (_, workspace) => Games.of(workspace).names());

export const endService = defineService(endMethod, async ({ name, graceMs }, workspace) => {
  await Games.of(workspace).end(name, graceMs);
  return null;
});

export const fateService = defineService(fateMethod, ({ name, waitMs }, workspace) =>
  Games.of(workspace).fate(name, waitMs),
);

export const compareService = defineService(compareMethod, async ({ baseline, png }, { project }) => {
  const { compareWithBaseline } = await import("../game/baseline.ts");
  return compareWithBaseline(project, baseline, Buffer.from(png, "base64"));
});
