import { LaunchFolder } from "../agents/launch/folder.ts";
import {
  type Answer,
  messages,
  type Order,
  untilUnneeded,
} from "../agents/launch/gateway_process.ts";
import { messageOf } from "../engine/errors.ts";
import { serveGateway } from "../gateway/serve.ts";
import { loadSettings } from "./settings.ts";
import { openState } from "./state.ts";
import { printLine } from "./terminal.ts";

/** The process behind one launch's gateway. Only `wrap` starts it. */
export async function run(): Promise<number> {
  const answer = (message: Answer) => printLine(JSON.stringify(message));
  try {
    const fromLauncher = messages(Deno.stdin.readable);
    const order = (await fromLauncher.next()).value as Order;
    const { origin, mode, upstreams } = order;
    const settings = await loadSettings({ mode });

    using cleanup = new DisposableStack();
    const folder = new LaunchFolder(settings.home, origin.launch);
    let restartable = false;
    folder.create();
    cleanup.defer(() => restartable ? folder.write(order.afterwards) : folder.remove());

    const warn = (message: string) => folder.warn(message);
    await using state = await openState(settings, warn, origin.project);
    const { engine, ledger } = state;
    // Not the launch's id, which reports show.
    const prefix = `/s/${crypto.randomUUID()}`;
    const gateway = serveGateway({
      engine,
      ledger,
      mode,
      pixelModels: settings.pixelModels,
      upstreams,
      port: 0,
      prefix,
      origin,
      warn,
    });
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
