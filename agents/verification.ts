import type { Profile } from "./profile.ts";

/** Agents ship weekly, so half a year is long enough for any of their settings to have moved. */
export const STALE_AFTER_DAYS = 180;
const DAY_MS = 86_400_000;

/** How far a profile can be trusted at the time `now`. No launch depends on it. */
export function verificationOf(
  { last_verified_at }: Profile,
  now: number,
): "verified" | "stale" | "unverified" {
  if (last_verified_at === null) return "unverified";
  const days = Math.floor((now - Date.parse(last_verified_at)) / DAY_MS);
  return days > STALE_AFTER_DAYS ? "stale" : "verified";
}
