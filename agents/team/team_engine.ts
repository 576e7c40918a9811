import { type Handle, parseHandle } from "../../engine/ccr/handle.ts";
import { Engine, type EngineOptions } from "../../engine/engine.ts";
import { NotFound } from "../../engine/errors.ts";

/** An engine that looks for an original in its own store first, and then asks for it elsewhere. */
export class TeamEngine extends Engine {
  constructor(
    options: EngineOptions,
    private readonly ask: (handle: Handle) => Promise<Uint8Array | undefined>,
  ) {
    super(options);
  }

  override original(handle: string): Promise<Uint8Array> {
    return super.original(handle).catch(async (error) => {
      const parsed = parseHandle(handle);
      return error instanceof NotFound && parsed && await this.ask(parsed) || Promise.reject(error);
    });
  }
}
