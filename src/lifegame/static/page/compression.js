// Text as compressed base64: the page's own script and data, and the fragment of a link.

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Base64 that is safe in an address. @param {string} text */
export async function compressed(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It rejects if the data is damaged, or gives more than so many bytes. @param {string} base64 */
export async function decompressed(base64, maxBytes = Infinity) {
  const bytes = bytesOf(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const [reader, decoder] = [stream.getReader(), new TextDecoder()];
  let text = "";
  for (let piece; !(piece = await reader.read()).done;) {
    text += decoder.decode(piece.value, { stream: true });
    if (text.length > maxBytes) throw new RangeError("too long");
  }
  return text;
}
