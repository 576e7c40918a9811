import assert from "node:assert/strict";
import { HANDLE, logTurn, Rig } from "../faults/rig.ts";

const turns = [1, 2].map(logTurn);

Deno.test("a gateway that starts on a full disk keeps earlier views, and sends new results whole", async () => {
  await using rig = new Rig();
  const first = await rig.gateway();
  const [view] = await first.send([turns[0]]);
  assert.match(view, HANDLE);
  await first.stop();

  // The mount belongs to the gateway's own namespace, and ends with it.
  const fill = rig.cli.write(
    "fill.sh",
    `set -e; mkdir small; mount -t tmpfs -o size=1m tmpfs small; cp -p home/* small
     cat /dev/zero > small/filler || true
     CAVEMAN_HOME=$PWD/small exec "$@"`,
  );
  const gateway = await rig.gateway({ before: `set -- unshare -rm sh '${fill}' "$@"` });
  assert.deepEqual(await gateway.send(turns), [view, turns[1].text]);
  assert.match(await gateway.stop(), /Cannot use .*store\.db.*disk space/);
});
