import type { CDPSession, Page } from "puppeteer-core";
import type { AxNode } from "../../engine/compressors/axtree/tree.ts";
import { clipped } from "../../engine/compressors/signals.ts";
import { type Element, elementsOf } from "./elements.ts";
import { propertyOf } from "./facts.ts";
import { contentOf } from "./nodes.ts";
import { Passwords, withoutPasswords } from "./passwords.ts";
import { type Document, documentsOf, keyOf, References, type Target } from "./references.ts";
import { plain } from "./text.ts";

/** The documents and elements of one renderer process. */
interface Process {
  documents: Map<string, Document>;
  elements: Map<number, Element>;
}

/** A frame in another process can hang on its own, and must not take the page with it. */
const FRAME_TIMEOUT_MS = 5000;
/** A longer address is data, or a token. */
const MAX_URL_CHARS = 500;

/** Reads pages as accessibility trees, and names their controls. */
export class Reader {
  readonly references = new References();
  readonly #passwords = new Passwords();
  /** The sessions that the current references use. */
  #sessions: CDPSession[] = [];

  /** The tree of a page, with its frames and shadow roots. */
  async read(page: Page): Promise<AxNode> {
    for (const session of this.#sessions) session.detach().catch(() => {});
    const session = await page.createCDPSession();
    this.#sessions = [session];
    this.references.renew();
    const process = await processOf(session);
    const root = plain("page", "");
    await this.#fill(root, [...process.documents.values()][0], process, 0);
    return root;
  }

  /** Gives a page's or frame's node its document. */
  async #fill(node: AxNode, document: Document, process: Process, depth: number): Promise<void> {
    const { session, frameId } = document;
    const { nodes } = await session.send("Accessibility.getFullAXTree", { frameId });
    const address: string = propertyOf(nodes[0], "url")?.value ?? "about:blank";
    const frames: [AxNode, Target, number][] = [];
    const isPassword = (backendNodeId: number): boolean => {
      const element = process.elements.get(backendNodeId);
      return !!element && this.#passwords.isField(keyOf({ document, backendNodeId }), element);
    };
    node.children = contentOf(withoutPasswords(nodes, isPassword), {
      elements: process.elements,
      refOf: (backendNodeId) => this.references.name({ document, backendNodeId }),
      isPassword,
      shown: (url) => this.#shown(url, address),
      onFrame: (frame, backendNodeId, at) => frames.push([frame, { document, backendNodeId }, at]),
    }, depth);
    node.url = this.#shown(address);
    node.name ||= clipped(nodes[0].name?.value ?? "", MAX_URL_CHARS);
    for (const [frame, owner, at] of frames) {
      const isRead = await this.#fillFrame(frame, owner, process, at).then(() => true, () => false);
      if (isRead && !frame.url?.startsWith("chrome-error:")) continue;
      const source = process.elements.get(owner.backendNodeId)?.attributes.get("src") ?? "";
      const url = this.#shown(URL.parse(source, address)?.href ?? "");
      Object.assign(frame, { facts: "unread", url, children: [] });
    }
  }

  async #fillFrame(node: AxNode, owner: Target, process: Process, depth: number): Promise<void> {
    const { backendNodeId, document: { session } } = owner;
    const { node: { frameId = "" } } = await session.send("DOM.describeNode", { backendNodeId });
    if (!process.documents.has(frameId)) {
      const connection = session.connection()!;
      const { sessionId } = await connection.send("Target.attachToTarget", {
        targetId: frameId,
        flatten: true,
      });
      const own = connection.session(sessionId)!;
      this.#sessions.push(own);
      await own.send("Page.getFrameTree", undefined, { timeout: FRAME_TIMEOUT_MS });
      process = await processOf(own, owner);
    }
    await this.#fill(node, process.documents.get(frameId)!, process, depth);
  }

  /** An address as one word, without passwords, and without what it shares with `base`. */
  #shown(address: string, base = ""): string {
    const url = this.#passwords.hiddenIn(address);
    const here = URL.parse(this.#passwords.hiddenIn(base));
    const shared = here && [here.href.split("#")[0] + "#", here.origin + "/"]
      .find((start) => url.startsWith(start));
    const rest = shared ? url.slice(shared.length - 1) : url;
    return clipped(rest.replace(/[\s"]/g, encodeURIComponent), MAX_URL_CHARS);
  }
}

async function processOf(session: CDPSession, host?: Target): Promise<Process> {
  return { documents: await documentsOf(session, host), elements: await elementsOf(session) };
}
