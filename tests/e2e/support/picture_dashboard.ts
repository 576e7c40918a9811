// Redraws docs/dashboard.png from made-up requests and real views of the fixtures.
import { localPage } from "./local_browser.ts";
import { ROOT } from "../../support/cli.ts";
import { demoRequests, runDashboard } from "../../support/dashboard.ts";
import { testGateway } from "../../support/gateway.ts";
import { shell } from "../../support/samples.ts";

await using gateway = testGateway();
for (const [name, command] of [["ndjson", "./export"], ["build", "make"], ["test", "pytest -v"]]) {
  const text = Deno.readTextFileSync(`${ROOT}/fixtures/outputs/${name}.txt`);
  await gateway.send([shell(command, text)]);
}
await gateway.restart({}, () => Deno.removeSync(`${gateway.home}/ledger.db`));
await using dashboard = await runDashboard({ home: gateway.home, requests: demoRequests(30) });
await using browser = await localPage();
await browser.open(dashboard.link);
await browser.page.screenshot({ path: `${ROOT}/docs/dashboard.png`, fullPage: true });
