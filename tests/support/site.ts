/** Serves pages, or handlers, by path on a loopback address. `requests` lists what was asked for. */
export function serveSite(pages, hostname = "127.0.0.1") {
  const requests = [];
  const stop = new AbortController();
  const server = Deno.serve(
    { hostname, port: 0, signal: stop.signal, onListen() {} },
    (request) => {
      const { pathname } = new URL(request.url);
      requests.push(pathname);
      const page = pages[pathname];
      if (typeof page === "function") return page(request);
      return page === undefined ? html("<h1>Not here</h1>", 404) : html(page);
    },
  );
  const { port } = server.addr;
  return {
    port,
    url: `http://${hostname}:${port}`,
    requests,
    [Symbol.dispose]: () => stop.abort(),
  };
}

export const html = (body, status = 200) =>
  new Response(`<!doctype html>${body}`, {
    status,
    headers: { "content-type": "text/html; charset=utf-8" },
  });
