// The page's data lies in blocks of JSON, each compressed by itself, so that only those in use are read.

/** @param {string} id @returns {Promise<unknown>} undefined if there is no such block */
export async function readBlock(id) {
  const base64 = document.getElementById(id)?.textContent;
  if (!base64) return undefined;
  const binary = atob(base64);
  const compressed = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) compressed[i] = binary.charCodeAt(i);
  const stream = new Response(compressed).body?.pipeThrough(new DecompressionStream('gzip'));
  return new Response(stream).json();
}
