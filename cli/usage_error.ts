import { CavemanError } from "../engine/errors.ts";

/** The command line itself is wrong. The process exits with 2. */
export class UsageError extends CavemanError {}
