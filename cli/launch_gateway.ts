import { LaunchFolder } from "../agents/launch/folder.ts";
import {
  type Answer,
  messages,
  type Order,
  untilUnneeded,
} from "../agents/launch/gateway_process.ts";
import { withKeyCheck } from "../agents/launch/key_check.ts";
import { createRelay } from "../agents/team/relay.ts";
import { messageOf } from "../engine/errors.ts";
import { createGateway } from "../gateway/gateway.ts";
import { listen, type RunningGateway } from "../gateway/serve.ts";
import { openHome } from "./home.ts";
import { loadSettings } from "./settings.ts";
import { openState } from "./state.ts";
import { printLine } from "./terminal.ts";

/** The process behind one launch's gateway and files. Only `wrap` starts it. */
export async function run(): Promise<number> {
  const answer = (message: Answer) => printLine(JSON.stringify(message));
  try {
    const fromLauncher = messages(Deno.stdin.readable);
    const order = (await fromLauncher.next()).value as Order;

    await using cleanup = new AsyncDisposableStack();
    const folder = new LaunchFolder(openHome(), order.origin.launch);
    let restartable = false;
    folder.create();
    cleanup.defer(() => restartable ? folder.write(order.afterwards) : folder.remove());

    const gateway = await serve(order, folder, cleanup);
    await answer({ url: gateway.url });

    const { handedOver } = await untilUnneeded(fromLauncher, folder.lease);
    restartable = handedOver || !!order.background;
    await gateway.shutdown();
    return 0;
  } catch (error) {
    await answer({ error: messageOf(error) });
    return 1;
  }
}

async function serve(
  { origin, work, keyCheck }: Order,
  folder: LaunchFolder,
  cleanup: AsyncDisposableStack,
): Promise<RunningGateway> {
  if ("existing" in work) return { url: work.existing, shutdown: () => Promise.resolve() };
  // Not the launch's id, which reports show.
  const prefix = `/s/${crypto.randomUUID()}`;
  const served = (handler: (request: Request) => Promise<Response>): RunningGateway =>
    listen(withKeyCheck(handler, keyCheck), { port: 0 }, prefix);
  if ("relay" in work) {
    return served(createRelay(work.relay, prefix, (cause) => folder.refused(cause)));
  }
  const warn = (message: string) => folder.warn(message);
  const settings = await loadSettings({ mode: work.mode });
  const { engine, ledger } = cleanup.use(await openState(settings, warn, origin.project));
  const { pixelModels } = settings;
  return served(createGateway({ ...work, engine, ledger, pixelModels, prefix, origin, warn }));
}
