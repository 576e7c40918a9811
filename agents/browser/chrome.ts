import { statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import type { BrowserContext } from "puppeteer-core";
import { CavemanError, messageOf } from "../../engine/errors.ts";

/** A running browser. Disposing of it ends its processes and removes its profile. */
export interface Chrome extends AsyncDisposable {
  context: BrowserContext;
}

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const FIX = "Install Chrome or Chromium, or run: caveman config set browser.path PATH";
const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-features=AutofillServerCommunication",
  // What the browser still sends for itself goes to a proxy that cannot be found.
  "--proxy-server=socks5://nowhere.invalid",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // UDP would go around the guard.
  "--disable-quic",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];
/** A laptop's window, so that sites do not fold their menus away. */
const VIEWPORT = { width: 1280, height: 800 };

/** The browser's program: the one that is set, or else the first on PATH or in its usual place. */
export function findChrome(setting?: string): string {
  const onPath = (name: string) =>
    (Deno.env.get("PATH") ?? "").split(delimiter).filter(Boolean).map((dir) => join(dir, name));
  const candidates = setting ? [setting, ...onPath(setting)] : [
    ...[...NAMES, "chrome.exe"].flatMap(onPath),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  ];
  const found = candidates.find(isFile);
  if (found) return found;
  throw new CavemanError(`There is no browser ${setting ? `at ${setting}` : "on PATH"}. ${FIX}`);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Starts a headless browser in a temporary profile, whose pages connect only through `proxy`. */
export async function launchChrome(executablePath: string, proxy: string): Promise<Chrome> {
  const { launch } = await import("puppeteer-core");
  await using opened = new AsyncDisposableStack();
  const folder = await Deno.makeTempDir({ prefix: "caveman-browser-" });
  opened.defer(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  // Asking for the user id needs a permission. A new folder's owner says the same.
  const isRoot = Deno.build.os !== "windows" && statSync(folder).uid === 0;
  const stop = new AbortController();
  const browser = await launch({
    executablePath,
    userDataDir: join(folder, "profile"),
    // Chrome does not start as root with its sandbox.
    args: isRoot ? [...FLAGS, "--no-sandbox"] : [...FLAGS],
    // Crash reports and caches go outside the profile, to these.
    env: {
      ...Deno.env.toObject(),
      XDG_CONFIG_HOME: folder,
      XDG_CACHE_HOME: folder,
      TMPDIR: folder,
    },
    // With a pipe there is no debugging port, and the browser ends even if we are killed.
    pipe: true,
    signal: stop.signal,
    defaultViewport: VIEWPORT,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  }).catch((error) => {
    const [cause] = messageOf(error).split("\n");
    throw new CavemanError(`${executablePath} did not start (${cause}). ${FIX}`);
  });
  const exited = new Promise((resolve) => browser.process()!.once("exit", resolve));
  opened.defer(async () => {
    // Nothing in the profile is worth saving, and a hung browser would not close if asked.
    stop.abort();
    await exited;
  });
  const context = await browser.createBrowserContext({
    proxyServer: proxy,
    // Without this, Chrome reaches loopback and link-local addresses directly.
    proxyBypassList: ["<-loopback>"],
    downloadBehavior: { policy: "deny" },
  });
  const running = opened.move();
  return { context, [Symbol.asyncDispose]: () => running.disposeAsync() };
}
