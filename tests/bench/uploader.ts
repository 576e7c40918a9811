// Posts bodies from a thread of its own, so that a huge one does not hold up whoever is measuring.
// It answers with how many bytes of each arrived.
self.onmessage = async ({ data: { url, bodies } }) => {
  const arrived = [];
  for (const body of bodies) {
    const response = await fetch(url, { method: "POST", body, headers: { "x-api-key": "test" } });
    await response.text();
    arrived.push(JSON.parse(response.headers.get("x-arrival")).bytes);
  }
  self.postMessage(arrived);
};
