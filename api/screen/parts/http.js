/** The server's reason for not doing something, in words for the user. */
export class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

// Long enough for an old laptop to encode a clip while it watches the table.
const PATIENCE_MS = 300_000;

export const get = async (path) => (await request(path)).json();
export const getBlob = async (path) => (await request(path)).blob();
export const post = (path, body = {}) => change("POST", path, body);
export const put = (path, body) => change("PUT", path, body);
export const remove = (path) => change("DELETE", path);

/** The answer, or null where the server has no such thing. */
export async function getIfThere(path) {
  try {
    return await get(path);
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
}

/** Saves a file that the server makes. A plain link would save a refusal as if it were the file. */
export async function download(path, name) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(await getBlob(path)),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
}

async function change(method, path, body) {
  // crypto.randomUUID exists only on HTTPS, which a tablet on the hall's network does not have.
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const options = {
    method,
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", "X-Request-Id": id },
  };
  try {
    return await (await request(path, options)).json();
  } catch (error) {
    if (error.status) throw error;
    // It may have arrived and only its answer been lost. The server does a repeated id once.
    return (await request(path, options)).json();
  }
}

async function request(path, options = {}) {
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
    throw new Refusal("The table did not answer. Once it is back, check whether this was done.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(answer.message ?? `The table answered with error ${response.status}.`, response.status);
}
