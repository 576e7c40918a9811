import type { Page } from "puppeteer-core";
import { CavemanError } from "../../engine/errors.ts";
import { beforeClick, beforeTyping, isConnected } from "./in_page.js";
import { documentsOf, stale, type Target } from "./references.ts";

/** Suggestion lists listen for keys. A longer text is pasted, as each key is a round trip. */
const MAX_KEYS = 100;
/** Time for a scroll to be drawn. Until then a click can go to the frame that was there before. */
const PAINT_MS = 100;

/** Clicks the middle of an element with the mouse. */
export async function click(page: Page, ref: string, target: Target): Promise<void> {
  if (await prepare(ref, target, beforeClick) === "done") return;
  await new Promise((resolve) => setTimeout(resolve, PAINT_MS));
  const { backendNodeId, document } = target;
  const { quads } = await document.session.send("DOM.getContentQuads", { backendNodeId });
  const quad = quads.find(([left, , right]) => Math.abs(right - left) > 1) ?? quads[0];
  if (!quad) throw stale(ref);
  let [x, y] = [(quad[0] + quad[4]) / 2, (quad[1] + quad[5]) / 2];
  for (let host = document.host; host; host = host.document.host) {
    const { model } = await host.document.session.send("DOM.getBoxModel", {
      backendNodeId: host.backendNodeId,
    });
    x += model.content[0];
    y += model.content[1];
  }
  await page.mouse.click(x, y);
}

/** Replaces what a field holds, or chooses a list's option by name. */
export async function type(page: Page, ref: string, target: Target, text: string): Promise<void> {
  if (await prepare(ref, target, beforeTyping, text) === "done") return;
  if (text === "") await page.keyboard.press("Delete");
  // As a key, a line end would submit the form.
  else if (text.length > MAX_KEYS || /[\r\n\t]/.test(text)) await page.keyboard.sendCharacter(text);
  else await page.keyboard.type(text);
}

/** Runs a function of `in_page.js` on an element, and throws what it finds in the way. */
async function prepare(
  ref: string,
  target: Target,
  step: (text: string) => unknown,
  text = "",
): Promise<string> {
  const { session, frameId, loaderId } = target.document;
  // Another document may use the same ids for other elements.
  const documents = await documentsOf(session).catch(() => undefined);
  const isThere = documents?.get(frameId)?.loaderId === loaderId &&
    await callOn(target, isConnected, text).catch(() => false);
  if (!isThere) throw stale(ref);
  const next = String(await callOn(target, step, text));
  if (next.endsWith(".")) throw new CavemanError(`${ref} ${next}`);
  return next;
}

async function callOn(
  { document: { session, frameId }, backendNodeId }: Target,
  step: (text: string) => unknown,
  text: string,
): Promise<unknown> {
  // A world of our own has the page's elements, but not what its scripts did to the built-ins.
  const world = await session.send("Page.createIsolatedWorld", { frameId, worldName: "caveman" });
  const { object } = await session.send("DOM.resolveNode", { backendNodeId, ...world });
  const { result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
    objectId: object.objectId,
    functionDeclaration: String(step),
    arguments: [{ value: text }],
    userGesture: true,
  });
  if (exceptionDetails) throw new Error(result.description);
  return result.value;
}
