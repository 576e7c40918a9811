/** What a method may do to a request. The class belongs to the method, never to a setting. */
export type SafetyClass = "S0" | "S1" | "S2" | "S3" | "S4";

/** The guarantees of one safety class. */
export interface Safety {
  /** What methods of this class do. */
  meaning: string;
  /** The model receives the bytes that the agent sent. */
  byteSafe: boolean;
  /** The original must be in the store before the method's output is used. */
  requiresCCR: boolean;
  /** The input follows from the output alone. */
  reversible: boolean;
}

/** Every class that may run. */
export const SAFETY: Readonly<Record<SafetyClass, Safety>> = {
  S0: { meaning: "metadata and accounting", byteSafe: true, requiresCCR: false, reversible: true },
  S1: { meaning: "provider-native hints", byteSafe: true, requiresCCR: false, reversible: true },
  S2: { meaning: "structural change", byteSafe: false, requiresCCR: false, reversible: true },
  S3: { meaning: "behavioural change", byteSafe: false, requiresCCR: false, reversible: false },
  S4: { meaning: "lossy and recoverable", byteSafe: false, requiresCCR: true, reversible: false },
};

/** Whether a method of this class may run: an unknown class does not. */
export function mayRun(safety: string): boolean {
  return Object.hasOwn(SAFETY, safety);
}
