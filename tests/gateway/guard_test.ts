import assert from "node:assert/strict";
import { SETTINGS } from "../../cli/setting_table.ts";
import { isPublicAddress } from "../../gateway/providers/address.ts";
import { offlineGateway } from "../support/offline_gateway.ts";

// These are only ever handed to the test's own resolver and dialer.
const [PUBLIC, PRIVATE] = ["93.184.216.34", "10.1.2.3"];
const names = { "open.test": [PUBLIC], "inner.test": [PRIVATE], "both.test": [PUBLIC, PRIVATE] };

Deno.test("only addresses on the public internet count as public", () => {
  for (const address of [PUBLIC, "2606:2800:220:1::1", `::ffff:${PUBLIC}`]) {
    assert.ok(isPublicAddress(address), address);
  }
  const others = "0.0.0.0 127.0.0.1 10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 169.254.1.1 " +
    "198.18.0.1 224.0.0.1 255.255.255.255 0x7f.1 2130706433 :: ::1 ::7f00:1 ::ffff:10.0.0.1 " +
    "fe80::1 fec0::1 fd00::1 ff02::1 64:ff9b::a00:1 2002:a00:1:: 2001::1 open.test";
  assert.deepEqual(others.split(" ").filter(isPublicAddress), []);
});

Deno.test("a public https upstream is looked up once, and reached at that address", async () => {
  const gateway = offlineGateway({ names });
  assert.equal((await gateway.post("/via/https/open.test:8443/v1/messages?a=1")).status, 200);
  assert.deepEqual(gateway.dialed, [[PUBLIC, "https://open.test:8443/v1/messages?a=1"]]);
  assert.deepEqual([gateway.lookups, gateway.sent], [["open.test"], []]);
});

Deno.test("a private or plain http upstream is refused with the fix", async () => {
  const gateway = offlineGateway({ names });
  const hosts = ["inner.test", "both.test", PRIVATE, "[::1]", "0x7f.1", "[::ffff:10.0.0.1]"];
  for (const upstream of ["http/open.test", ...hosts.map((host) => `https/${host}`)]) {
    const response = await gateway.post(`/via/${upstream}/v1/messages`);
    assert.equal(response.status, 403, upstream);
    assert.match((await response.json()).error.message, /CAVE_SSRF_ALLOWLIST/);
  }
  assert.equal((await gateway.post("/via/https/missing.test/v1/messages")).status, 502);
  assert.deepEqual([gateway.dialed, gateway.sent], [[], []]);
});

Deno.test("a name that turns private is refused from then on", async () => {
  const changing = { "open.test": [PUBLIC] };
  const gateway = offlineGateway({ names: changing });
  assert.equal((await gateway.post("/via/https/open.test/x")).status, 200);
  changing["open.test"] = [PRIVATE];
  assert.equal((await gateway.post("/via/https/open.test/x")).status, 403);
});

Deno.test("the allowlist admits a host, a port, an address or a range, and no more", async () => {
  const status = async (list) =>
    (await offlineGateway({ names, allowlist: SETTINGS.allowlist.check(list) })
      .post("/via/http/inner.test:81/x")).status;
  const admitting = ["a.test, Inner.Test", "inner.test:81", "http://inner.test:81/v1", PRIVATE];
  for (const list of [...admitting, "a.test 10.0.0.0/8"]) assert.equal(await status(list), 200);
  for (const list of ["test", "inner.test:82", "10.1.2.4", "10.2.0.0/16", "fd00::/8"]) {
    assert.equal(await status(list), 403, list);
  }
  assert.equal(SETTINGS.allowlist.check("*.test"), undefined);
});

Deno.test("a host that the user named needs no allowlist", async () => {
  const gateway = offlineGateway({ names, upstreams: { acme: "http://inner.test:81/v1" } });
  assert.equal(await gateway.destination("/via/http/inner.test:81/x"), "http://inner.test:81/x");
  assert.equal(await gateway.destination("/via/http/inner.test:82/x"), 403);
});
