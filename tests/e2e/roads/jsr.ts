import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** A JSR on loopback that holds one staged package, and notes which of its files are fetched. */
export function mockJsr(stage: string) {
  const { name, version, exports } = JSON.parse(Deno.readTextFileSync(join(stage, "deno.json")));
  const files = new Map(
    readdirSync(stage, { recursive: true })
      .filter((file) => statSync(join(stage, file)).isFile())
      .map((file) => [`/${file}`, Deno.readFileSync(join(stage, file))]),
  );
  const manifest = Object.fromEntries([...files].map(([path, bytes]) => {
    const checksum = `sha256-${createHash("sha256").update(bytes).digest("hex")}`;
    return [path, { size: bytes.length, checksum }];
  }));
  const documents = {
    [`/${name}/meta.json`]: { latest: version, versions: { [version]: {} } },
    [`/${name}/${version}_meta.json`]: { manifest, exports },
  };
  const fetched = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { pathname } = new URL(request.url);
    if (documents[pathname]) return Response.json(documents[pathname]);
    const path = pathname.replace(`/${name}/${version}`, "");
    if (!files.has(path)) return new Response(null, { status: 404 });
    fetched.push(path);
    const type = path.endsWith(".ts") ? "text/typescript" : "text/javascript";
    return new Response(files.get(path), { headers: { "content-type": type } });
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  return {
    url,
    root: `${url}/${name}/${version}`,
    fetched,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
