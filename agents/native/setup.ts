import { Installation, removeFolders } from "./installation.ts";
import { hasComments } from "./json_format.ts";
import { Kit } from "./kit.ts";
import {
  type Entry,
  type NativeAgent,
  type NativeRecord,
  readRecord,
  recordPath,
} from "./record.ts";
import type { Order, Target } from "./target.ts";
import type { Draft } from "./workspace.ts";

const TARGETS: Record<NativeAgent, () => Promise<{ target: Target }>> = {
  claude: () => import("./claude.ts"),
  codex: () => import("./codex.ts"),
};

/** A change to a native setup, worked out and not yet made. */
export interface Plan {
  /** The agent's files that change. */
  drafts: Draft[];
  remarks: string[];
  route: NativeRecord["route"];
  apply(): void;
}

/** Undoes any earlier setup, then makes the one that is ordered. No order is a removal. */
export async function planSetup(
  agent: NativeAgent,
  home: string,
  order?: Omit<Order, "launcher">,
): Promise<Plan> {
  const { target } = await TARGETS[agent]();
  const earlier = readRecord(home, agent)?.entries ?? [];
  const kit = new Kit(home);
  const installation = new Installation();
  const afterUndo = target.aroundUndo?.(installation, earlier);
  installation.undo(earlier);
  afterUndo?.();

  for (const path of order ? [] : configsOf(earlier)) {
    if (installation.files.read(path)?.includes(JSON.stringify(kit.launcher).slice(1, -1))) {
      installation.remarks.push(`${path} still calls Caveman, in an entry that you have changed.`);
    }
  }

  const route = order && target.install(installation, { ...order, launcher: kit.launcher });
  const { files, remarks } = installation;
  const drafts = files.changed();
  for (const path of configsOf(installation.entries)) {
    if (path.endsWith(".json") && hasComments(files.read(path) ?? "")) {
      remarks.push(`${path} has comments, and the agent ignores the file until they are gone.`);
    }
  }
  const entries = [...earlier.filter(({ kind }) => kind === "folder"), ...installation.entries];
  const record: NativeRecord = { entries, route };
  files.write(recordPath(home, agent), order && JSON.stringify(record));
  return {
    drafts,
    remarks,
    route,
    apply() {
      if (order) kit.refresh();
      files.save();
      removeFolders(earlier);
    },
  };
}

function configsOf(entries: readonly Entry[]): Set<string> {
  return new Set(entries.filter(({ kind }) => kind === "config").map(({ path }) => path));
}
