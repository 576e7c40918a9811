import { Engine } from "../../engine/engine.ts";
import { createGateway } from "../../gateway/gateway.ts";

/** A gateway with no socket. `sent` has what it would have fetched, `dialed` what it pinned. */
export function offlineGateway({ names = {}, allowlist, answer, ...options } = {}) {
  const [sent, dialed, lookups] = [[], [], []];
  const reply = () => Promise.resolve(answer?.() ?? Response.json({}));
  const handle = createGateway({
    engine: new Engine(),
    ledger: { record: () => Promise.resolve() },
    mode: "compress",
    fetch: (url, { headers }) => (sent.push({ url: url.href, headers }), reply()),
    guard: {
      allowlist,
      resolve(name) {
        lookups.push(name);
        return name in names ? Promise.resolve(names[name]) : Promise.reject(new Error("no name"));
      },
      dial: (address, url) => (dialed.push([address, url.href]), reply()),
    },
    ...options,
  });
  const url = `http://127.0.0.1:8787${options.prefix ?? ""}`;
  const post = (path, headers = {}) =>
    handle(new Request(url + path, { method: "POST", body: "{}", headers }));
  return {
    sent,
    dialed,
    lookups,
    post,
    /** Where a request is fetched from, or else the status that it gets. */
    async destination(path, headers) {
      const before = sent.length;
      const { status } = await post(path, headers);
      return sent[before]?.url ?? status;
    },
  };
}
