import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { ROOT } from "./cli.ts";

/** The path of `ca`, `cert` or `key`. */
export const tls = (name) => join(ROOT, "fixtures/tls", `${name}.pem`);
const echo = async (request) =>
  new Response(`${new URL(request.url).host} ${await request.text()}`);

/** A TLS server on loopback, with a certificate for provider.test. */
export function secureProvider(answer = echo) {
  const [cert, key] = ["cert", "key"].map((name) => Deno.readTextFileSync(tls(name)));
  const options = { hostname: "127.0.0.1", port: 0, cert, key, onListen() {} };
  const server = Deno.serve({ ...options, onError: () => new Response() }, answer);
  const { port } = server.addr;
  return { port, host: `provider.test:${port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** A proxy that tunnels to one port on loopback, whatever it is asked for. */
export async function proxyTo(port) {
  const asked = [];
  const server = createServer((_, response) => response.writeHead(403).end())
    .on("connect", ({ url, headers }, client) => {
      asked.push([url, atob(headers["proxy-authorization"]?.slice("Basic ".length) ?? "")]);
      const far = connect(port, "127.0.0.1", () => {
        client.write("HTTP/1.1 200 OK\r\n\r\n");
        client.pipe(far).pipe(client);
      });
      for (const end of [client, far]) end.on("error", () => {});
      client.on("close", () => far.destroy());
    });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://user:secret@127.0.0.1:${server.address().port}`;
  return { url, asked, [Symbol.dispose]: () => void server.close() };
}
