/**
 * Moves a token from the address to this tab's storage, which no other origin or port can read.
 * Returns whether there was one.
 */
export function takeToken() {
  const token = location.hash.slice(1);
  if (!token) return false;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
  return true;
}

/** Fetches data. A failure rejects with a message for the user. */
export async function ask(name, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const response = await fetch(`api/${name}?${new URLSearchParams(given)}`, {
    headers: { authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` },
  }).catch(() => {
    throw new Error("Caveman does not answer. Start it again, and open the link that it prints.");
  });
  const data = await response.json();
  if (!response.ok) throw new Error(data.error);
  return data;
}
