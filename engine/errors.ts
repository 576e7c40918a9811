/** A failure that the user can fix. Its message is one line: the cause, then the next step. */
export class CavemanError extends Error {
  /** Names the error after its class. */
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** The store holds nothing under this handle. */
export class NotFound extends CavemanError {}

/** A write would take the store past its budget. Old handles still work. */
export class BudgetExceeded extends CavemanError {}

/** A shared store failed, so nobody knows which views a request must have. */
export class ViewsUnknown extends CavemanError {}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
