export const REFRESH_MS = 1000;

// The slowest page takes 1.2 seconds, since every call behind it has a time limit.
const PATIENCE_MS = 4000;

/** The shop's whole reply, or null if none came in time. A frozen server keeps its connections open, and fetch would wait. */
export async function ask(url, { method, headers, body, patience = PATIENCE_MS, request = new AbortController() } = {}) {
  const timer = setTimeout(() => request.abort(), patience);
  try {
    const response = await fetch(url, {
      method,
      headers: body ? { 'Content-Type': 'application/json', ...headers } : headers,
      body: JSON.stringify(body),
      cache: 'no-store',
      signal: request.signal,
    });
    return { ok: response.ok, status: response.status, headers: response.headers, body: await response.json() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
